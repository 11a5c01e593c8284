"""Tell which of the notebooks that were handed out a student's is a copy of. Its cells decide, and not its name."""

from collections.abc import Mapping, Sequence

from grader.course import solutions
from grader.course.model import Exercise
from grader.formats.aligning import Alignment, aligned, spaced
from grader.formats.cells import Cell, Role, question_names
from grader.formats.comments import Block
from grader.text import squash


class GivenNotebook:
    """The notebook of one exercise, as students get it."""

    def __init__(self, exercise: Exercise) -> None:
        self.id = exercise.id
        self.cells = solutions.notebook_cells(exercise.stubs()[".py"])
        self.sheet = exercise.sheet()
        names = question_names(self.cells)
        self.questions = {cell_id: name for cell_id, name in names.items() if name in exercise.questions}
        self.texts = {spaced(cell) for cell in self.cells if cell.role is not Role.ANSWER} - {""}
        self.ids = {cell.id for cell in self.cells} - {""}

    def aligned(self, blocks: Sequence[Block]) -> Alignment:
        """Lay a student's cells beside these."""
        return aligned(_cells(blocks), self.cells)


def copied_from(
    blocks: Sequence[Block], path: str, named: str, notebooks: Mapping[str, GivenNotebook]
) -> list[GivenNotebook]:
    """The given notebooks that have these cells. `named` is the exercise that the file is named after, if any."""
    if not (blocks and notebooks):
        return []
    cells = _cells(blocks)
    texts, ids = set(map(spaced, cells)), {cell.id for cell in cells}

    def likeness(given: GivenNotebook) -> float:
        return _share(given.texts, texts) + _share(given.ids, ids)

    def is_named(given: GivenNotebook) -> bool:
        return given.id == named or squash(given.id) in squash(path)

    # Ids such as `q1` recur from one notebook to the next, so alone they say too little.
    possible = [
        each
        for each in notebooks.values()
        if _share(each.texts, texts) > 0.5 or likeness(each) > 1 or (is_named(each) and likeness(each))
    ]
    if not possible:
        return []
    best = max(possible, key=lambda each: (likeness(each), is_named(each), len(each.texts)))
    return [best, *(each for each in possible if _share(each.texts - best.texts, texts) > 0.5)]  # pasted into one


def _cells(blocks: Sequence[Block]) -> list[Cell]:
    return [Cell(each.cell, each.kind == "code", each.text, each.id) for each in blocks]


def _share(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0
