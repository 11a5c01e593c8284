"""A notebook that an exercise hands out: the roles of its cells, and its code as a script that keeps those cells.

Cells are known by nbgrader's metadata. In the script, a comment such as `# %% cell 4: sums (test)` begins each.
"""

import json
import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any

from msgspec import Struct

from grader.formats.comments import Block
from grader.formats.notebooks import UnreadableNotebook, captured_as, cell_code, file_written_by, read_cells
from grader.formats.python_source import indented
from grader.record import Source
from grader.text import squash

CELL_ID = r"[A-Za-z0-9_-]{1,200}"
_MARK = re.compile(
    rf"^# %% cell (?P<number>\d{{1,6}})(?:: (?P<id>{CELL_ID})(?: \((?P<role>test|read-only)\))?)?[ \t]*(?:\n|\Z)", re.M
)
_LONGEST_QUESTION_NAME = 36  # leaves room for a number


class Role(Enum):
    """What a cell is for. The values of the first two are shown in a script."""

    TEST = "test"
    READ_ONLY = "read-only"
    ANSWER = "answer"
    TASK = "task"
    PLAIN = "plain"


class Cell(Struct, frozen=True):
    """One cell of a notebook."""

    number: int  # from 1, as it stands in its notebook
    is_code: bool
    text: str
    id: str = ""
    role: Role = Role.PLAIN
    points: float = 0

    @property
    def is_marked_by_hand(self) -> bool:
        """Whether a person gives its points."""
        return self.role in (Role.ANSWER, Role.TASK) and self.points > 0


def given_cells(data: bytes) -> list[Cell]:
    """The cells of an author's notebook. Raises UnreadableNotebook."""
    blocks = read_cells(data)
    try:
        settings = [each.get("metadata", {}).get("nbgrader") or {} for each in json.loads(data)["cells"]]
        cells = [_given(block, each) for block, each in zip(blocks, settings, strict=True)]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise UnreadableNotebook("is a damaged notebook, or older than nbformat 4") from None
    seen = set()
    for cell in (each for each in cells if each.role is not Role.PLAIN):
        if not re.fullmatch(CELL_ID, cell.id) or cell.id in seen:
            raise UnreadableNotebook(f"needs an id of its own for cell {cell.number}: letters, digits, `_` and `-`")
        if not 0 <= cell.points < 1e6:
            raise UnreadableNotebook(f"gives cell {cell.number} impossible points")
        seen.add(cell.id)
    return cells


def _given(block: Block, settings: dict[str, Any]) -> Cell:
    is_code, is_graded = block.kind == "code", settings.get("grade") or settings.get("task")
    if settings.get("task"):
        role = Role.TASK
    elif settings.get("solution"):
        role = Role.ANSWER
    elif is_graded:
        role = Role.TEST if is_code else Role.TASK
    elif settings.get("locked") and block.id:
        role = Role.READ_ONLY
    else:
        return Cell(block.cell, is_code, block.text)
    return Cell(block.cell, is_code, block.text, block.id, role, float(settings.get("points") or 0) if is_graded else 0)


def question_names(cells: Iterable[Cell]) -> dict[str, str]:
    """For each cell that a person marks, by its id, the name of its question in `exercise.yaml`."""
    names: dict[str, str] = {}
    for cell in (each for each in cells if each.is_marked_by_hand):
        plain = re.sub(r"[_-]{2,}", "_", cell.id.strip("_-"))
        name = (plain if plain[:1].isalpha() else f"q{plain}")[:_LONGEST_QUESTION_NAME].rstrip("_-")
        taken = set(map(squash, names.values()))
        numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
        names[cell.id] = next(each for each in (name, *numbered) if squash(each) not in taken)
    return names


def as_script(path: str, cells: Iterable[Cell]) -> Source:
    """The code of these cells, without magics."""
    pieces = []
    for cell in (each for each in cells if each.is_code):
        code = _MARK.sub(r"#\g<0>", _code_of(cell.text)).rstrip()
        name = f": {cell.id}" if cell.id else ""
        role = f" ({cell.role.value})" if cell.role in (Role.TEST, Role.READ_ONLY) else ""
        if code or name:
            pieces.append(f"# %% cell {cell.number}{name}{role}\n{code}\n")
    return with_cells(Source(path, "\n".join(pieces)))


def _code_of(cell: str) -> str:
    if captured := captured_as(cell):
        name, at = captured
        lines = indented(f"{cell_code(cell).rstrip()}\npass").split("\n")
        return "\n".join([*lines[:at], f"with get_ipython().capture_output() as {name}:", *lines[at + 1 :]])
    if not (written := file_written_by(cell)):
        return cell_code(cell)
    name, text, appends = written
    return f"print({text!r}, end='', flush=True, file=open({name!r}, {'a' if appends else 'w'!r}, encoding='utf-8'))"


def with_cells(source: Source) -> Source:
    """A script with the places of its cells, which its comments give. Without those it stays as it is."""
    starts = tuple((cell.number, lines.start) for cell, lines in script_cells(source.text) if cell.number)
    return Source(source.file, source.text, starts or source.cells, is_notebook=True)


def script_cells(text: str) -> Iterator[tuple[Cell, range]]:
    """Each cell of a script, with the numbers of its lines. Code above the first is cell 0."""
    marks = list(_MARK.finditer(text))
    if not marks:
        return
    above = text[: marks[0].start()]
    line = above.count("\n") + 1
    if above.strip():
        yield Cell(0, True, above), range(1, line)
    for mark, end in zip(marks, [*(each.start() for each in marks[1:]), len(text)], strict=True):
        code = text[mark.end() : end]
        role = Role(mark["role"]) if mark["role"] else Role.PLAIN
        first, line = line + 1, line + 1 + code.count("\n")
        yield Cell(int(mark["number"]), True, code, mark["id"] or "", role), range(first, line + 1)
