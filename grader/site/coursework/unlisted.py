"""Work that was handed in under ids which `course.yaml` no longer lists.

If the teacher only renamed something, counting that work for nothing would be a wrong zero. So the marks of what may
have taken its place are held.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Max, QuerySet

from grader.course.model import Course
from grader.site.coursework.people import students
from grader.site.coursework.terms import ClassTerms, Terms
from grader.site.store.models import Attempt


class Ids(NamedTuple):
    """Names an exercise of an assignment."""

    assignment: str
    exercise: str

    def __str__(self) -> str:
        return f"{self.assignment}/{self.exercise}"


def listed(course: Course) -> set[Ids]:
    """Every exercise of every assignment."""
    return {Ids(name, exercise) for name, each in course.assignments.items() for exercise in each.points}


def unlisted_work(course: Course) -> set[Ids]:
    """What the class has made attempts at, and is not in the course's assignments."""
    return _unlisted(course, _of_the_class().values_list("assignment", "exercise").distinct())


def successors(terms: Terms | ClassTerms, attempts: Iterable[Attempt]) -> dict[Ids, set[str]]:
    """For what is unlisted among these attempts, the exercises of this assignment that may have taken its place.

    None did that anyone had begun while the old one was still taking work.
    """
    return _successors(terms, ((attempt.assignment, attempt.exercise) for attempt in attempts))


def class_successors(terms: ClassTerms, with_work: Collection[str]) -> dict[Ids, set[str]]:
    """As `successors`, for everyone's attempts. `with_work` names all the assignments that have any."""
    ids = Attempt.objects.values_list("assignment", "exercise").distinct()
    dropped = ids.filter(assignment=terms.name).exclude(exercise__in=terms.assignment.points)
    gone = ids.filter(assignment__in=set(with_work).difference(terms.course.assignments))
    return _successors(terms, [*dropped, *gone])


def _successors(terms: Terms | ClassTerms, pairs: Iterable[tuple[str, str]]) -> dict[Ids, set[str]]:
    found = {}
    for old in _unlisted(terms.course, pairs):
        if last := _of_the_class().filter(**old._asdict()).aggregate(last=Max("received"))["last"]:
            begun = _of_the_class().filter(assignment=terms.name, received__lte=last).values_list("exercise", flat=True)
            newer = set(terms.assignment.points).difference(begun.distinct())
            found[old] = newer if old.assignment == terms.name else newer & {old.exercise}
    return found


def _unlisted(course: Course, pairs: Iterable[tuple[str, str]]) -> set[Ids]:
    return {Ids(*pair) for pair in set(pairs)} - listed(course)


def _of_the_class() -> QuerySet[Attempt]:
    return Attempt.objects.filter(person__in=students())
