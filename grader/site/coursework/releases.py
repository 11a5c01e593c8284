"""When students may read a worked solution: once it is released, and while nobody can hand its exercise in."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from grader.course.model import Course
from grader.course.schedule import minutes_late
from grader.course.worked import has_worked_solution
from grader.site.coursework import accounts, changes
from grader.site.coursework.changes import Release, SolutionShown
from grader.site.coursework.refusals import Conflict, Refused
from grader.site.coursework.terms import ClassTerms
from grader.site.store.models import Change, Person

Kind = TypeVar("Kind", Release, SolutionShown)


@dataclass(frozen=True)
class Opening:
    """A way in which an assignment still takes work. Only staff may know of it."""

    terms: ClassTerms
    closes: datetime | None  # None if it never does
    student: Person | None = None  # whose extension it is
    entry: str = ""  # or the key under `extensions` in course.yaml, if it is not clear whose that is


class Solutions:
    """How the worked solutions of one assignment stand at one moment."""

    def __init__(self, course: Course, assignment: str, now: datetime) -> None:
        self.course, self.assignment, self._now = course, assignment, now
        self.released = {name for each in _decided(Release, assignment=assignment) for name in each.exercises}
        self._openings: dict[str, list[Opening]] = {}  # by assignment

    @property
    def written(self) -> list[str]:
        """The assignment's exercises that have a worked solution."""
        names = self.course.assignments[self.assignment].points
        return [name for name in names if has_worked_solution(self.course.exercises[name])]

    def openings(self, exercise_id: str) -> list[Opening]:
        """Every way in which an exercise can still be handed in, in any assignment that uses it."""
        using = [name for name, each in self.course.assignments.items() if exercise_id in each.points]
        for name in using:
            if name not in self._openings:
                self._openings[name] = list(_openings(ClassTerms(self.course, name), self._now))
        return [opening for name in using for opening in self._openings[name]]

    def show(self, exercise_id: str) -> bool:
        """Whether students may read a solution now. The first yes goes in the log, since it can't be taken back."""
        if exercise_id not in self.released or exercise_id not in self.written or self.openings(exercise_id):
            return False
        if exercise_id not in once_shown():
            with accounts.in_turn():
                if exercise_id not in once_shown():
                    reason = "It is released, and nobody can hand it in any more."
                    changes.decide(None, reason, self.assignment, None, SolutionShown(exercise_id))
        return True


def release(author: Person, reason: str, solutions: Solutions, exercise_ids: Collection[str]) -> None:
    """Let students read some worked solutions, as soon as nobody can hand those exercises in."""
    if not exercise_ids:
        raise Refused("Tick at least one exercise.")
    if set(exercise_ids).difference(solutions.written):
        raise Refused("Only an exercise of this assignment that has a worked solution can be released.")
    if not (new := [name for name in solutions.written if name in exercise_ids and name not in solutions.released]):
        raise Conflict("That has been released already, perhaps by your own double click.")
    changes.decide(author, reason, solutions.assignment, None, Release(new))


def have_been_visible(course: Course, assignment: str, now: datetime) -> list[str]:
    """The assignment's exercises whose solutions students can read, or once could, here or in another assignment."""
    asked = course.assignments[assignment].points if assignment in course.assignments else {}
    for name, other in course.assignments.items():
        if shared := [exercise_id for exercise_id in asked if exercise_id in other.points]:
            solutions = Solutions(course, name, now)
            for exercise_id in shared:
                solutions.show(exercise_id)
    shown = once_shown()
    return [exercise_id for exercise_id in asked if exercise_id in shown]


def once_shown() -> set[str]:
    """The exercises whose solutions the site has offered to students at any time."""
    return {each.exercise for each in _decided(SolutionShown, author=None)}


def _decided(kind: type[Kind], **which: object) -> list[Kind]:
    holding = Change.objects.filter(person=None, undoes=None, undone_by=None, **which)
    return [each for each in map(changes.decision_of, holding) if isinstance(each, kind)]


def _openings(terms: ClassTerms, now: datetime) -> Iterator[Opening]:
    def is_open(closes: datetime | None) -> bool:
        return closes is None or not minutes_late(closes, now)

    if terms.problem:  # nobody knows which dates hold
        yield Opening(terms, None)
    elif is_open(closes := terms.closing()):
        yield Opening(terms, closes)
    else:
        for own in terms.of_extended():
            if not own.is_closed(now):
                yield Opening(terms, own.closes, student=own.person)
        for entry, until in terms.unsettled_extensions.items():  # its student may yet join, or be named
            if is_open(closes := terms.closing(until)):
                yield Opening(terms, closes, entry=entry)
