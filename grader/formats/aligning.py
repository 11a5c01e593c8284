"""Lay a student's notebook beside the one that was handed out, to restore its fixed cells and find its answers.

A cell is known by its id or, where an editor has dropped that, by its text and its place.
"""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from grader.formats.cells import Cell, Role

_FIXED = (Role.TEST, Role.READ_ONLY, Role.TASK)


def spaced(cell: Cell) -> str:
    """A cell's text, in the form in which it is compared."""
    return " ".join(cell.text.split())


def aligned(own: Sequence[Cell], given: Sequence[Cell]) -> "Alignment":
    """Pair a student's cells with the given ones."""
    by_id = {cell.id: at for at, cell in enumerate(given) if cell.id}
    # Of a cell that was copied, the last counts, and the others are the student's own.
    places = {by_id[cell.id]: at for at, cell in enumerate(own) if cell.id in by_id}
    paired = {at: place for place, at in places.items()}
    ours = [place if place in places else spaced(cell) or place for place, cell in enumerate(given)]
    theirs = [paired.get(at, spaced(cell)) for at, cell in enumerate(own)]
    for place, at, size in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        paired.update({at + step: place + step for step in range(size)})
    return Alignment(own, given, paired)


class Alignment:
    """A student's cells, of which some are paired with given ones."""

    def __init__(self, own: Sequence[Cell], given: Sequence[Cell], paired: dict[int, int]) -> None:
        """`paired` takes a place among the student's cells to one among the given."""
        self._own, self._given, self._paired = own, given, paired
        self._places = {place: at for at, place in paired.items()}

    def restored(self) -> list[Cell]:
        """The student's cells, with the fixed ones as they were given. A lost test goes before what followed it."""
        lost: dict[int, list[Cell]] = {}
        for place, cell in enumerate(self._given):
            if cell.role is Role.TEST and place not in self._places:
                lost.setdefault(self._gap_around(place).stop, []).append(cell)
        cells = []
        for at in range(len(self._own) + 1):
            cells += [replace(cell, number=max(at, 1)) for cell in lost.get(at, ())]
            if at in self._paired:
                mine, given = self._own[at], self._given[self._paired[at]]
                text = given.text if given.role in _FIXED else mine.text
                cells.append(replace(given, number=mine.number, text=text))
            elif at < len(self._own):
                cells.append(replace(self._own[at], id="", role=Role.PLAIN))
        return cells

    def answered(self) -> set[str]:
        """The ids of the cells to fill in that are no longer as they were given."""
        return {cell.id for at, cell in enumerate(self._given) if cell.role is Role.ANSWER and self._answer_cells(at)}

    def has_own_text(self) -> bool:
        """Whether the student has written anything at all."""
        return bool(self._written(range(len(self._own))))

    def answers(self) -> dict[str, list[Cell]]:
        """For each cell that a person marks, by its id, the cells that they are to read."""
        return {
            cell.id: self._work_on_task(place) if cell.role is Role.TASK else self._answer_cells(place)
            for place, cell in enumerate(self._given)
            if cell.is_marked_by_hand
        }

    def _answer_cells(self, place: int) -> list[Cell]:
        """An answer's cell and any new ones below it. If it is lost, the new cells where it stood."""
        given = self._given[place]
        if place in self._places:
            at = self._places[place]
            end = min((each for each in self._paired if each > at), default=len(self._own))
            below = [each for each in range(at + 1, end) if given.is_code or not self._own[each].is_code]
            return self._written([at, *below])
        gap = self._gap_around(place)
        new = [at for at in gap if self._own[at].is_code == given.is_code] or gap
        sharing = [
            other
            for other, cell in enumerate(self._given)
            if cell.role is Role.ANSWER and cell.is_code == given.is_code and other not in self._places
            if self._gap_around(other) == gap
        ]
        return self._written([new[sharing.index(place)]] if len(sharing) == len(new) else new)

    def _work_on_task(self, place: int) -> list[Cell]:
        """What was written from a task to the next. Where that is nothing, it may be about any of the work."""
        tasks = [at for at, other in self._paired.items() if self._given[other].role is Role.TASK and other > place]
        start = self._places.get(place, self._gap_around(place).start)
        below = self._written(range(start, min(tasks, default=len(self._own))))
        return below or self._written(range(len(self._own)))

    def _written(self, places: Iterable[int]) -> list[Cell]:
        """Those of the student's cells at these places that have text of the student's own."""
        cells = []
        for at in places:
            given = self._given[self._paired[at]] if at in self._paired else Cell(0, False, "")
            if given.role not in _FIXED and spaced(self._own[at]) not in ("", spaced(given)):
                cells.append(self._own[at])
        return cells

    def _gap_around(self, place: int) -> range:
        """The student's unpaired cells that follow the last paired one which was given before this place."""
        before = max((other for other in self._places if other < place), default=None)
        start = 0 if before is None else self._places[before] + 1
        return range(start, min((at for at in self._paired if at >= start), default=len(self._own)))
