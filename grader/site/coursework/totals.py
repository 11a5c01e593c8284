"""Keep each student's total in each assignment, for the gradebook, the markers and the LMS.

No writer has to tell the cache anything. Each call compares a fingerprint from the database with the last one, and
works out again only the students whose part of it differs.
"""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from django.db import connection

from grader.course.model import Course
from grader.site.coursework import fingerprints
from grader.site.coursework.answers import markings_in_force
from grader.site.coursework.fingerprints import Fingerprint, Shared
from grader.site.coursework.marks import AssignmentMark, bearing_on, context_of, marks_from
from grader.site.coursework.terms import ClassTerms, Terms
from grader.site.coursework.total import Total, total_of
from grader.site.coursework.unlisted import Ids, class_successors
from grader.site.store import database
from grader.site.store.models import Person
from grader.site.store.packing import unpack_answers
from grader.site.store.version import Version

STUDENTS_AT_ONCE = 200  # whose attempts are in memory together


@dataclass(frozen=True)
class _Class:
    """What all assignments share."""

    version: object
    shared: Shared
    people: list[Person]


@dataclass(frozen=True)
class _Kept:
    """One assignment's totals, and what they came from."""

    version: object
    fingerprint: Fingerprint
    class_terms: ClassTerms
    successors: dict[Ids, set[str]]
    totals: dict[int, Total] = field(default_factory=dict)
    digests: dict[int, tuple[str, ...]] = field(default_factory=dict)  # of every answer in a student's attempts


class Totals:
    """The totals of a running site. Any thread may use it, though not within `database.snapshot`."""

    def __init__(self) -> None:
        self.version = Version()
        self._class: _Class | None = None
        self._kept: dict[str, _Kept] = {}
        self._locks: dict[str, threading.Lock] = {}

    def of(self, course: Course, assignment: str) -> dict[int, Total]:
        """The class's present totals in an assignment, by each person's number. Don't change them.

        While none differs, the same dictionary comes back; and so does the same `Total` while that one doesn't.
        """
        if connection.in_atomic_block:  # what it has written may yet be rolled back, so nothing is kept
            return _refreshed(self._kept.get(assignment), course, assignment, _read_class(None, self._class)).totals
        with self._locks.setdefault(assignment, threading.Lock()):
            kept, version = self._kept.get(assignment), self.version()
            if not (kept and kept.version == version and kept.class_terms.course is course):
                with database.snapshot():
                    if not (known := self._class) or known.version != version:
                        known = self._class = _read_class(version, known)
                    kept = self._kept[assignment] = _refreshed(kept, course, assignment, known)
            return kept.totals

    def warm(self, course: Course) -> None:
        """Work out a course's totals in a thread, so that the first to ask need not wait for them."""

        def work() -> None:
            for assignment in course.assignments:
                with suppress(Exception):  # whoever asks for them will meet the same error, and report it
                    self.of(course, assignment)
            connection.close()

        threading.Thread(target=work, daemon=True).start()


def _read_class(version: object, before: _Class | None) -> _Class:
    shared = fingerprints.read_shared()
    if not before:
        return _Class(version, shared, fingerprints.people_of(shared))
    if shared.people == before.shared.people:
        return _Class(version, shared._replace(people=before.shared.people), before.people)
    # Someone whose row is the same stays the same object, by which their totals are known to hold.
    known = dict(zip(before.shared.people, before.people, strict=True))
    rows = zip(shared.people, fingerprints.people_of(shared), strict=True)
    return _Class(version, shared, [known.get(row, person) for row, person in rows])


def _refreshed(kept: _Kept | None, course: Course, name: str, everyone: _Class) -> _Kept:
    now = fingerprints.read(course, name, everyone.shared)
    if kept and kept.class_terms.course is not course:
        kept = None
    if kept and kept.fingerprint == now:
        return replace(kept, version=everyone.version)
    has_same_people = kept is not None and kept.fingerprint.shared.people == now.shared.people
    if kept and has_same_people and kept.fingerprint.changes == now.changes:
        class_terms, terms = kept.class_terms, [total.terms for total in kept.totals.values()]
    else:
        class_terms = ClassTerms(course, name)
        terms = [class_terms.of(person) for person in everyone.people]
    if kept and has_same_people and kept.fingerprint.attempts == now.attempts:
        successors = kept.successors
    else:
        successors = class_successors(class_terms, now.shared.with_work)
    fresh = _Kept(everyone.version, now, class_terms, successors)
    stale = _stale(kept, fresh, terms) if kept else terms
    totals, digests = (dict(kept.totals), dict(kept.digests)) if kept else ({}, {})
    for mark in _marks(fresh, stale):
        totals[mark.terms.person.pk] = total_of(mark)
        digests[mark.terms.person.pk] = _digests(mark)
    if kept and not stale and len(terms) == len(kept.totals):
        return replace(fresh, totals=kept.totals, digests=digests)
    return replace(fresh, totals={person.pk: totals[person.pk] for person in everyone.people}, digests=digests)


def _stale(kept: _Kept, fresh: _Kept, everyone: list[Terms]) -> list[Terms]:
    """The students whose totals must be worked out again."""
    before, now = kept.fingerprint, fresh.fingerprint
    exercises = fresh.class_terms.assignment.points
    has_other_worth = any(before.shared.worth.get(each) != now.shared.worth.get(each) for each in exercises)
    if has_other_worth or kept.successors != fresh.successors:
        return everyone
    marked = fingerprints.newly_marked(fresh.class_terms.name, before.markings, now.markings)

    def holds(terms: Terms) -> bool:
        number = terms.person.pk
        total = kept.totals.get(number)
        return (
            total is not None
            and total.terms.person is terms.person
            and (total.terms is terms or total.terms == terms)
            and before.attempts.get(number) == now.attempts.get(number)
            and marked.isdisjoint(kept.digests[number])
        )

    return [terms for terms in everyone if not holds(terms)]


def _marks(fresh: _Kept, stale: list[Terms]) -> Iterator[AssignmentMark]:
    """As `class_marks`, but it reads only these students' attempts."""
    name = fresh.class_terms.name
    all_markings = markings_in_force(name) if len(stale) > STUDENTS_AT_ONCE else None
    for start in range(0, len(stale), STUDENTS_AT_ONCE):
        some = stale[start : start + STUDENTS_AT_ONCE]
        attempts = list(bearing_on(fresh.class_terms).filter(person__in=[terms.person.pk for terms in some]))
        context = context_of(some, markings_in_force(name, attempts) if all_markings is None else all_markings)
        yield from marks_from(some, attempts, context, fresh.successors)


def _digests(mark: AssignmentMark) -> tuple[str, ...]:
    attempts = (attempt for exercise in mark.exercises for attempt in exercise.attempts)
    return tuple({answer.digest for attempt in attempts for answer in unpack_answers(attempt.answers)})
