"""From a student's results in each exercise to their record: rescaling, totals and held marks."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from grader.course.model import Selection
from grader.intake.submission import Submission
from grader.record import ExerciseResult, Override, Record, points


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
    return f"{round(value, 4 if exact else 2) + 0.0:.12g}"


def _rescaled(result: ExerciseResult, target: float | None) -> ExerciseResult:
    whole = result.max_score + result.hidden_points
    if target is None or not whole:
        return result
    factor = target / whole
    return replace(
        result,
        score=points(result.score * factor),
        max_score=points(result.max_score * factor),
        hidden_points=points(result.hidden_points * factor),
        checks=[
            replace(check, score=points(check.score * factor), max_score=points(check.max_score * factor))
            for check in result.checks
        ],
    )
