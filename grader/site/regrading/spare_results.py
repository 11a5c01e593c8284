"""Grade attempts again without touching them, and later exchange all their results at once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TypeVar
from uuid import UUID

import msgspec
from django.db import connection
from django.db.models import Q
from django.utils import timezone
from msgspec import Struct

from grader.digests import digest
from grader.lanes import Lane
from grader.marks import has_fault
from grader.record import ExerciseResult
from grader.site.coursework.attempts import copied_fields
from grader.site.grading.outdated import graded_otherwise
from grader.site.grading.queue import Checks
from grader.site.store.models import Attempt, Change, SpareResult
from grader.site.store.packing import Stored, unpack_work
from grader.workers.tasks import Graded

COLUMNS = ("score", "max_score", "held", "metric", "answers", "exercise_digest")  # that are copied from a result
ROWS_AT_ONCE = 100
FAILED = "The grader failed in a regrade. No attempt was spent."

# Every request waits during an exchange, so results go from row to row within the database.
_RESULT = ", ".join(["result", *COLUMNS])
_ITS_ATTEMPT = "graded IS NOT NULL AND id = (SELECT attempt_id FROM store_spareresult WHERE id = %s)"
_KEEP = (  # but not a held result, since an undo grades that attempt anew
    f"INSERT INTO store_spareresult (attempt_id, replaced_by_id, is_fault, {_RESULT}) "
    f"SELECT id, %s, FALSE, {_RESULT} FROM store_attempt WHERE held = '' AND {_ITS_ATTEMPT}"
)
_GIVE = (
    f"UPDATE store_attempt SET ({_RESULT}) = (SELECT {_RESULT} FROM store_spareresult WHERE id = %s), "
    f"graded = %s, regraded = %s, is_outdated = FALSE WHERE {_ITS_ATTEMPT}"
)

Item = TypeVar("Item")


class Spare(Struct, frozen=True, gc=False):
    """A `SpareResult`, without its large column."""

    id: int
    is_fault: bool
    score: float
    max_score: float
    held: str
    metric: float | None
    answers: Stored
    exercise_digest: str


Spares = Mapping[UUID, Spare]  # by attempt


def ready_spares(checks: Checks, undone: Change | None) -> Spares:
    """The results that attempts would get: those that an undone change replaced, or else those of these checks."""
    graded = SpareResult.objects.filter(attempt__graded__isnull=False).values_list("attempt", *Spare.__struct_fields__)
    needed = Q(attempt__in=graded_otherwise(checks.grader.course, checks.digests))
    fresh = graded.filter(needed, replaced_by=None, exercise_digest__in=checks.digests.values())
    rows = [*fresh, *(graded.filter(replaced_by=undone) if undone else [])]
    return {attempt_id: Spare(*columns) for attempt_id, *columns in rows}


def lacking(checks: Checks, spares: Spares) -> list[UUID]:
    """The attempts that are still to be graded by these checks."""
    attempts = graded_otherwise(checks.grader.course, checks.digests).order_by("exercise")
    return [each for each in attempts.values_list("pk", flat=True) if each not in spares]


def forget_unusable(checks: Checks | None) -> None:
    """Delete the results that were never given, but for those that these checks would give again."""
    usable = Q(exercise_digest__in=checks.digests.values() if checks else [], held="", is_fault=False)
    SpareResult.objects.filter(replaced_by=None).exclude(usable).delete()


def regrade(checks: Checks, attempts: Sequence[UUID], advance: Callable[[int], None]) -> None:
    """Store a spare result for each attempt. `advance` is told how many more have one, and may raise to stop."""
    alike: dict[tuple[str, str], list[UUID]] = defaultdict(list)
    for some in chunks(attempts):
        for attempt_id, exercise, stored in Attempt.objects.filter(pk__in=some).values_list("pk", "exercise", "work"):
            # Not by `work_digest`, which leaves out files' names: a result shows those, and they may name a person.
            alike[exercise, digest(bytes(stored))].append(attempt_id)
    left, jobs = list(alike.values())[::-1], checks.grader.probe()
    begun: dict[Future[Graded], tuple[str, list[UUID]]] = {}
    while left or begun:
        while left and len(begun) < jobs:
            equal = left.pop()
            if attempt := Attempt.objects.filter(pk__in=equal[:ROWS_AT_ONCE]).only("exercise", "work").first():
                work = unpack_work(attempt.work, checks.grader.course.exercises[attempt.exercise])
                [future] = checks.grader.submit_work([(attempt.exercise, work)], lane=Lane.LAST)
                begun[future] = attempt.exercise, equal
        for future in wait(begun, return_when=FIRST_COMPLETED).done:
            exercise, equal = begun.pop(future)
            advance(len(equal))  # first, since a closed grader fails its work
            fields = _fields(exercise, future) | {"exercise_digest": checks.digests[exercise]}
            SpareResult.objects.bulk_create((SpareResult(attempt_id=each, **fields) for each in equal), ROWS_AT_ONCE)


def exchange(checks: Checks, spares: Spares, change: Change) -> int:
    """Give attempts their spare results, and keep the old ones under this change. Call it in a transaction.

    Any that were graded by the old checks too late to have one are queued again. Returns how many those are.
    """
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.executemany(_KEEP, [(change.pk, each.id) for each in spares.values()])
        stamp = connection.ops.adapt_datetimefield_value(now)
        cursor.executemany(_GIVE, [(each.id, stamp, stamp, each.id) for each in spares.values()])
    for some in chunks([attempt_id for attempt_id, each in spares.items() if each.is_fault]):
        Attempt.objects.filter(pk__in=some).exclude(graded=None).update(exercise_digest="")
    late = lacking(checks, spares)
    for some in chunks(late):
        Attempt.objects.filter(pk__in=some).update(graded=None, held="", regraded=now, is_outdated=False)
    forget_unusable(None)
    return len(late)


def chunks(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Split items into as many as one query takes."""
    return (items[start : start + ROWS_AT_ONCE] for start in range(0, len(items), ROWS_AT_ONCE))


def _fields(exercise: str, future: Future[Graded]) -> dict[str, object]:
    """The columns of a result. A fault of ours gives a held one."""
    if future.exception():
        result = ExerciseResult(exercise, 0, 0, held=FAILED)
        return copied_fields(result) | {"result": msgspec.json.encode(result), "is_fault": True}
    result = future.result().decoded()
    return copied_fields(result) | {
        "result": future.result().json,
        "is_fault": result.is_in_doubt and has_fault(result),
    }
