"""Tell results of the present checks from older ones, and keep the two from being used side by side.

A restart can leave older results behind. While all of an exercise's results are alike they stay in use, since the
same work still has the same mark. Once they differ, the older ones hold their marks until a teacher regrades them.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from django.db.models import Q, QuerySet
from django.utils import timezone

from grader.course.loading import select
from grader.course.model import Course
from grader.digests import digest, exercise_digests
from grader.site.coursework.people import students
from grader.site.coursework.unlisted import Ids, listed
from grader.site.store.models import Attempt

Digests = Mapping[str, str]  # by exercise


def result_digests(course: Course) -> dict[str, str]:
    """For each exercise, the digest of the checks, the reference and the seed."""
    found = exercise_digests(select(course), sandboxed=True)
    return {name: digest([each["checks"], each["reference"], each["seed"]]) for name, each in found.items()}


def assigned(course: Course) -> list[str]:
    """The exercises that are in an assignment, in the assignments' order."""
    return list({name: None for each in course.assignments.values() for name in each.points})


def graded_otherwise(course: Course, digests: Digests) -> QuerySet[Attempt]:
    """The attempts at a course's assignments whose results don't come from its checks."""
    differing = Q(pk=None)
    for name in assigned(course):
        assignments = [key for key, each in course.assignments.items() if name in each.points]
        differing |= Q(exercise=name, assignment__in=assignments) & ~Q(exercise_digest=digests[name])
    return Attempt.objects.filter(differing).exclude(graded=None)


def hold_mixed(course: Course, digests: Digests) -> set[Ids]:
    """Set `is_outdated` where it belongs, and nowhere else. Returns where a new result must `hold_older` ones."""
    marked = Attempt.objects.filter(person__in=students(), held="").exclude(graded=None)
    origins = list(marked.values_list("assignment", "exercise", "exercise_digest").distinct())
    mixed = mixed_exercises(course, origins)
    wrongly_held = Attempt.objects.filter(is_outdated=True)
    for ids in mixed:
        hold_older(ids, digests)
        wrongly_held = wrongly_held.exclude(Q(**ids._asdict()) & ~Q(exercise_digest=digests[ids.exercise]))
    _set_outdated(wrongly_held, False)
    return {Ids(assignment, name) for assignment, name, version in origins if version != digests.get(name)} - mixed


def mixed_exercises(course: Course, origins: Iterable[tuple[str, str, str]]) -> set[Ids]:
    """Those with results of several versions, given the assignment, exercise and digest of each result with a mark."""
    versions = Counter(Ids(assignment, exercise) for assignment, exercise, _ in set(origins))
    return {ids for ids in listed(course) if versions[ids] > 1}


def hold_older(ids: Ids, digests: Digests) -> None:
    """Keep marks from resting on an exercise's older results."""
    attempts = Attempt.objects.filter(**ids._asdict(), is_outdated=False, held="")
    _set_outdated(attempts.exclude(exercise_digest=digests[ids.exercise]), True)


def _set_outdated(attempts: QuerySet[Attempt], is_outdated: bool) -> None:
    graded = attempts.exclude(graded=None)
    if graded.exists():  # a start that changes nothing writes nothing, and so works on a full disk
        graded.update(is_outdated=is_outdated, graded=timezone.now())
