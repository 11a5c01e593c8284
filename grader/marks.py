"""Add a student's results up into a record: rescaling, totals, held marks and rounding."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from grader.course.model import Selection
from grader.record import Check, ExerciseResult, Override, Record, points, rounded
from grader.submissions.submission import Submission

WHOLE_MARK = ""  # in place of an exercise's id
UNCONFIRMED = "The teacher's mark was set before a change, and has to be confirmed."

Scored = TypeVar("Scored", Record, ExerciseResult, Check)


def make_record(selection: Selection, submission: Submission, results: Iterable[ExerciseResult]) -> Record:
    """Add up the judge's results, each rescaled to the assignment's points. The arguments are left as they are."""
    exercises = [rescaled(selection, result) for result in results]
    if submission.held:
        exercises = [replace(exercise, held=submission.held, pending=False) for exercise in exercises]
    record = Record(
        id=submission.id,
        name=submission.name,
        score=0,
        max_score=0,
        course=selection.course.title,
        assignment=selection.assignment,
        email=submission.email,
        notes=submission.notes,
        flags=submission.flags,
    )
    return totalled(record, exercises)


def rescaled(selection: Selection, result: ExerciseResult) -> ExerciseResult:
    """A result in the points that the assignment gives its exercise."""
    target, whole = selection.points(result.id), result.max_score + result.hidden_points
    if target is None or not whole:
        return result
    factor = target / whole
    return replace(
        result,
        score=result.score * factor,
        max_score=result.max_score * factor,
        hidden_points=result.hidden_points * factor,
        checks=[replace(each, score=each.score * factor, max_score=each.max_score * factor) for each in result.checks],
    )


def totalled(record: Record, exercises: list[ExerciseResult]) -> Record:
    """Return the record with these exercises and their totals. One held exercise holds the whole mark."""
    held = [exercise for exercise in exercises if exercise.is_held]
    return replace(
        record,
        exercises=exercises,
        score=points(sum(exercise.score for exercise in exercises)),
        max_score=points(sum(exercise.max_score for exercise in exercises)),
        held=" ".join(dict.fromkeys(exercise.held for exercise in held)),
        pending=bool(held) and all(exercise.pending for exercise in held),
    )


def finished(record: Record) -> Record:
    """Round every mark. This comes last, or three rounded thirds would fall short of a pass mark."""
    exercises = [
        replace(
            _rounded(exercise),
            hidden_points=rounded(exercise.hidden_points),
            checks=list(map(_rounded, exercise.checks)),
        )
        for exercise in record.exercises
    ]
    return replace(_rounded(record), exercises=exercises)


def has_fault(result: ExerciseResult) -> bool:
    """Whether a fault of the grader kept any check from a verdict."""
    return any(check.status == "fault" for check in result.checks)


def is_overtaken(given: float, *, then: float, then_out_of: float, now: float, now_out_of: float) -> bool:
    """Whether an override has to be confirmed, by what the work earned when it was given and what it earns now.

    4 given out of 4 doesn't mean 4 out of 10, and 5 given in place of 3 doesn't mean 5 in place of 10.
    """
    return rounded(now_out_of) != rounded(then_out_of) or rounded(now) > rounded(max(given, then))


def overrides_of(record: Record) -> dict[str, Override]:
    """Return a record's overrides by exercise id, or the one under `WHOLE_MARK`."""
    if record.override:
        return {WHOLE_MARK: record.override}
    return {exercise.id: exercise.override for exercise in record.exercises if exercise.override}


@lru_cache(maxsize=1024)
def mark_text(value: float, *, exact: bool = False) -> str:
    """Write a mark as 7 or 7.5, never 7.0: to two decimals or, if `exact`, to the record's four."""
    return f"{rounded(value, 4 if exact else 2):.12g}"


def _rounded(graded: Scored) -> Scored:
    score, max_score = rounded(graded.score), rounded(graded.max_score)
    is_round = score == graded.score and max_score == graded.max_score
    return graded if is_round else replace(graded, score=score, max_score=max_score)
