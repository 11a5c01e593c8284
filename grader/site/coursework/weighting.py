"""A student's total for the term: the weighted mean of their percentages in the assignments that count so far.

docs/site-teachers.md and the gradebook's page state these rules in words.
"""

from collections.abc import Iterable
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from grader.site.coursework.terms import Terms
from grader.site.coursework.total import Total


class Standing(Enum):
    """What a student has in an assignment."""

    NOTHING = auto()  # no work, and no zero for that yet
    ZERO = auto()  # no work, and it is too late
    MARK = auto()
    PENDING = auto()  # a marker may add to it
    HELD = auto()


class Cell(NamedTuple):
    """One assignment of one student, as the term's total sees it."""

    total: Total
    standing: Standing
    counts: bool

    @property
    def mark(self) -> float | None:
        """The number for an export, if there is one."""
        return self.total.score if self.standing in (Standing.MARK, Standing.ZERO) else None


class TermTotal(NamedTuple):
    """A student's total for the term."""

    standing: Standing  # NOTHING while no assignment counts
    so_far: float = 0  # a percentage, which only `PENDING` and `MARK` have

    @property
    def mark(self) -> float | None:
        """The percentage for an export, if there is one."""
        return self.so_far if self.standing is Standing.MARK else None


class _Dates(NamedTuple):
    is_open: bool
    is_due: bool  # also if it has no date
    is_missed: bool  # by someone who has no work


class Weighing:
    """Decides how marks count at one moment."""

    def __init__(self, now: datetime) -> None:
        self._now = now
        self._dates: dict[tuple[str, datetime | None], _Dates] = {}  # few, and slow to work out for each student

    def cell(self, total: Total) -> Cell:
        """How one mark stands, and whether it is in the term's total."""
        terms = total.terms
        if not (dates := self._dates.get((terms.name, terms.due))):
            dates = self._dates[terms.name, terms.due] = self._dates_of(terms)
        standing = _standing(total, dates)
        is_weighed = terms.assignment.weight > 0 and total.max_score != 0
        return Cell(total, standing, is_weighed and dates.is_open and dates.is_due and standing is not Standing.NOTHING)

    def _dates_of(self, terms: Terms) -> _Dates:
        now = self._now
        is_open = terms.assignment.has_opened(now)
        is_due = terms.is_late(now) if terms.due else terms.is_over(now)
        return _Dates(is_open, is_due, is_open and bool(terms.due or terms.closes) and terms.is_over(now))


def term_total(cells: Iterable[Cell]) -> TermTotal:
    """Add up one student's assignments. A mark above its maximum counts in full."""
    standing, earned, weights = Standing.MARK, 0.0, 0.0
    for cell in cells:
        if not cell.counts:
            continue
        if cell.standing is Standing.HELD:
            return TermTotal(Standing.HELD)
        if cell.standing is Standing.PENDING:
            standing = Standing.PENDING
        weight = cell.total.terms.assignment.weight
        weights += weight
        earned += weight * cell.total.score / cell.total.max_score if cell.total.max_score else 0
    return TermTotal(standing, 100 * earned / weights) if weights else TermTotal(Standing.NOTHING)


def _standing(total: Total, dates: _Dates) -> Standing:
    if total.is_absent:
        if not dates.is_missed:
            return Standing.NOTHING
        return Standing.HELD if total.terms.doubt else Standing.ZERO  # their dates may be later ones
    if total.pending:
        return Standing.PENDING
    return Standing.HELD if total.held or total.max_score is None else Standing.MARK
