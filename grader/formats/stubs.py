"""Tell whether a student's function or file is still the stub. Matching, `pack` and the judge all ask here."""

import re
from collections.abc import Iterable

from grader.formats.python_source import Definition, same_code

_COMMENT = re.compile(r"#.*")


def is_unwritten(definition: Definition, stubs: Iterable[Definition]) -> bool:
    """Whether a function is as one of its stubs has it, or has only a placeholder such as `pass`."""
    return definition.is_empty or any(same_code(definition, stub) for stub in stubs)


def is_unwritten_text(text: str, stub: str) -> bool:
    """Whether a file that is not code is empty, or differs from its stub only in spacing and comments."""
    return _bare(text) in ("", _bare(stub))


def _bare(text: str) -> str:
    return "".join(_COMMENT.sub("", text).split())
