"""From a student's results in each exercise to their record: rescaling, totals, held marks and rounding."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from grader.course.model import Selection
from grader.record import Check, ExerciseResult, Override, Record, points, rounded
from grader.submissions.submission import Submission

Graded = TypeVar("Graded", Record, ExerciseResult, Check)


def make_record(selection: Selection, submission: Submission, results: Iterable[ExerciseResult]) -> Record:
    """Add up the judge's results, each rescaled to the assignment's points. The arguments are left as they are."""
    exercises = [_rescaled(result, selection.points(result.id)) for result in results]
    if submission.held:
        exercises = [replace(exercise, held=submission.held) for exercise in exercises]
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


def totalled(record: Record, exercises: list[ExerciseResult]) -> Record:
    """The record with these exercises and their totals. One held exercise holds the whole mark."""
    return replace(
        record,
        exercises=exercises,
        score=points(sum(exercise.score for exercise in exercises)),
        max_score=points(sum(exercise.max_score for exercise in exercises)),
        held=" ".join(dict.fromkeys(exercise.held for exercise in exercises if exercise.held)),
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
    return any(check.status == "fault" for check in result.checks)


def overrides_of(record: Record) -> dict[str, Override]:
    """By exercise id, or under "" for the whole mark."""
    if record.override:
        return {"": record.override}
    return {exercise.id: exercise.override for exercise in record.exercises if exercise.override}


@lru_cache(maxsize=1024)
def mark_text(value: float, *, exact: bool = False) -> str:
    """7 or 7.5, never 7.0. At most two decimals, unless it is to be `exact`, as in the record."""
    return f"{rounded(value, 4 if exact else 2):.12g}"


def _rescaled(result: ExerciseResult, target: float | None) -> ExerciseResult:
    whole = result.max_score + result.hidden_points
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


def _rounded(graded: Graded) -> Graded:
    score, max_score = rounded(graded.score), rounded(graded.max_score)
    is_round = score == graded.score and max_score == graded.max_score
    return graded if is_round else replace(graded, score=score, max_score=max_score)
