"""Parse the file names of a Canvas download: `<name>[_LATE]_<user id>_<upload id>_<the student's file name>`."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

LARGEST_LABEL = 30  # a number up to this counts weeks or groups, and is no user's
_UPLOAD = r"_(?:(?P<upload>[1-9]\d{0,19})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_USER = r"(?P<late>_LATE|_late)?_(?P<user>[1-9]\d{0,19})"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{5})" + _UPLOAD, re.DOTALL)
_NAMED = re.compile(r"(?P<name>[^\sA-Z.]*?)" + _USER + _UPLOAD, re.DOTALL)


class CanvasName(Struct):
    """One reading of a file's name."""

    name: str  # of the student or the group
    user: str
    is_anonymous: bool
    is_late: bool
    upload: int  # 0 for text or a link that was typed into Canvas
    file: str


def read_names(names: Iterable[str]) -> dict[str, CanvasName]:
    """Parse each name that Canvas could have written.

    Three numbers can be read in two ways: `lab_2_41_9001_a.py` is user 41's `a.py` for the group `Lab_2`, but
    `pop_41_9001_2_a.py` is user 41's `2_a.py`. The rest of the download tells which is meant.
    """
    readings = {name: found for name in names if (found := _read(_ANONYMOUS, name) or _read(_NAMED, name))}
    as_groups = {name: found for name, first in readings.items() if (found := _as_group(name, first))}
    sure = [each for name, each in readings.items() if name not in as_groups]
    people = {(each.name, each.user) for each in sure}
    uploads = sorted(each.upload for each in sure if each.upload)
    numbers: dict[str, set[str]] = defaultdict(set)
    for name in as_groups:
        numbers[readings[name].name].add(readings[name].user)

    def is_group(person: CanvasName, group: CanvasName) -> bool:
        if (person.name, person.user) in people:
            return False
        if uploads and group.upload:  # Canvas numbers uploads in one sequence, so an assignment's lie close together
            typical = uploads[len(uploads) // 2]
            return abs(group.upload - typical) < abs(person.upload - typical)
        is_label = int(person.user) <= LARGEST_LABEL or len(numbers[person.name]) > 1
        return is_label and not 0 < group.upload <= int(person.user)

    return readings | {name: group for name, group in as_groups.items() if is_group(readings[name], group)}


def _as_group(name: str, first: CanvasName) -> CanvasName | None:
    """Read the first number as the end of the name. Canvas leaves no other between underscores in a name."""
    label = f"{first.name}_{first.user}"
    second = _read(_NAMED, name.removeprefix(label)) if name.startswith(label) and not first.is_anonymous else None
    if second is None or second.name:
        return None
    second.name = label
    return second


def _read(pattern: re.Pattern[str], name: str) -> CanvasName | None:
    found = pattern.fullmatch(name)
    return found and CanvasName(
        name=found["name"],
        user=found["user"],
        is_anonymous=pattern is _ANONYMOUS,
        is_late=bool(found["late"]),
        upload=int(found["upload"] or 0),
        file=found["file"] or found["page"],
    )
