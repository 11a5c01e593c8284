"""Turn names into students' ids."""

import re
from collections.abc import Iterable

from grader.text import words

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^[. ]|[. ]$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MAX_ID_BYTES = 150


def slug(*parts: str) -> str:
    """Make an id that is easy to type, such as `ana-pop-123`."""
    return "-".join(words(" ".join(parts)))


def safe_id(name: str) -> str:
    """Change a name only as far as every system needs to allow it for a file."""
    safe = _UNSAFE.sub("_", name.encode(errors="replace")[:_MAX_ID_BYTES].decode(errors="ignore"))
    return f"_{safe}" if not safe or _WINDOWS_DEVICE.fullmatch(safe) else safe


def distinct_ids(names: Iterable[str]) -> list[str]:
    """Make safe ids that differ even where file names ignore case. A repeat gets a number that is nobody's own id."""
    wanted = [safe_id(name) for name in names]
    reserved = {each.casefold() for each in wanted}
    repeats: dict[str, int] = {}
    ids = []
    for each in wanted:
        key = each.casefold()
        number = repeats.get(key, 0) + 1
        while number > 1 and f"{key}-{number}" in reserved:
            number += 1
        repeats[key] = number
        ids.append(each if number == 1 else f"{each}-{number}")
    return ids
