"""How an assignment stands for the whole class."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from grader.course.schedule import Assignment, minutes_late
from grader.site.coursework.sheets import Column
from grader.site.coursework.terms import ClassTerms
from grader.site.coursework.total import Total
from grader.site.web.site import Request


class State(StrEnum):
    """Where an assignment stands for those who have no extension."""

    HIDDEN = "Not open"
    PLANNED = "Opens later"
    OPEN = "Open"
    LATE = "Takes late work"
    CLOSED = "Closed"


@dataclass
class Summary:
    """One assignment, for the whole class."""

    terms: ClassTerms
    state: State
    due: datetime | None
    closes: datetime | None
    totals: dict[int, Total]

    @property
    def title(self) -> str:
        """The assignment's title."""
        return self.terms.title

    @property
    def column(self) -> Column:
        """Its part of the gradebook."""
        return Column(self.terms, self.totals)

    @property
    def is_unopened(self) -> bool:
        """Whether students can't see it yet."""
        return self.state in (State.HIDDEN, State.PLANNED)

    @property
    def handed_in(self) -> int:
        """How many students have made an attempt."""
        return sum(total.has_attempts for total in self.totals.values())

    @property
    def held(self) -> int:
        """How many marks are held for more than a marker."""
        return sum(total.is_in_doubt for total in self.totals.values())

    @property
    def pending(self) -> int:
        """How many marks wait only for a marker."""
        return sum(total.pending for total in self.totals.values())


def all_summaries(request: Request) -> list[Summary]:
    """Sum up every assignment."""
    return [summary_of(request, name) for name in request.site.course.assignments]


def summary_of(request: Request, name: str) -> Summary:
    """Sum up one assignment."""
    course = request.site.course
    terms = ClassTerms(course, name)
    due = terms.assignment.deadline() if terms.assignment.due else None
    closes = terms.assignment.closing(due)
    state = _state(terms.assignment, due, closes, request.time)
    return Summary(terms, state, due, closes, request.site.totals.of(course, name))


def _state(assignment: Assignment, due: datetime | None, closes: datetime | None, now: datetime) -> State:
    if not assignment.has_opened(now):
        return State.PLANNED if assignment.opens else State.HIDDEN
    if closes and minutes_late(closes, now):
        return State.CLOSED
    return State.LATE if due and minutes_late(due, now) else State.OPEN
