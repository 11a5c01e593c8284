"""What a class's records add up to. A held mark counts in no average."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from grader.marks import mark_text, overrides_of
from grader.record import Check, ExerciseResult, Record
from grader.submissions.identity import person_key
from grader.text import name_key

BANDS = 10
UNSURE_VERDICTS = {"unjustified", "unreadable"}  # the step may be right, though the checker can't tell
NOT_TRIED = ("missing", "blocked", "fault")


class ClassSummary(Struct, frozen=True):
    """How a class's total marks are spread."""

    marked: int
    held: int
    max_score: float
    mean: float
    median: float
    full_marks: int
    bands: list[int]  # how many marks fall in each tenth of the range; the last includes full marks


class ExerciseAverage(NamedTuple):
    """The class's mean mark in one exercise."""

    mean: float
    max_score: float


class CheckDifficulty(Struct, frozen=True):
    """How a check went for the students whose work reached it."""

    exercise: str
    check: Check
    tried: int
    failed: int


class MistakeGroup(Struct, frozen=True):
    """Students who went wrong in the same way."""

    exercise: str
    message: str
    students: list[Record]
    checks: list[Check]  # what the first of them failed


class Concern(Struct, frozen=True):
    """Something for the teacher to decide."""

    kind: Literal["Held", "Flag", "Override", "Name", "Proof"]
    student: Record
    exercise: str
    message: str


def summarise(records: Sequence[Record]) -> ClassSummary:
    """Sum up the class's total marks."""
    marked = [record for record in records if not record.is_held]
    scores = sorted(record.score for record in marked) or [0]
    bands = [0] * BANDS
    for record in marked:
        band = int(round(BANDS * record.score / record.max_score, 6)) if record.max_score else 0
        bands[min(max(band, 0), BANDS - 1)] += 1
    return ClassSummary(
        marked=len(marked),
        held=len(records) - len(marked),
        max_score=max((record.max_score for record in records), default=0),
        mean=sum(scores) / len(scores),
        median=(scores[len(scores) // 2] + scores[(len(scores) - 1) // 2]) / 2,
        full_marks=sum(record.score >= record.max_score for record in marked),
        bands=bands,
    )


def exercise_averages(records: Sequence[Record]) -> dict[str, ExerciseAverage]:
    """Average each exercise's marks, by its id."""
    results = defaultdict(list)
    for _, exercise in _results(records):
        if not exercise.is_held:
            results[exercise.id].append(exercise)
    return {
        key: ExerciseAverage(sum(each.score for each in found) / len(found), found[0].max_score)
        for key, found in results.items()
    }


def hardest_checks(records: Sequence[Record]) -> list[CheckDifficulty]:
    """Rank the checks that someone failed, by the share of failures among those who tried them."""
    tried: defaultdict[tuple[str, str], list[Check]] = defaultdict(list)
    for _, exercise in _results(records):
        for check in exercise.checks:
            if check.status not in NOT_TRIED:
                tried[exercise.id, check.id].append(check)
    found = [
        CheckDifficulty(exercise_id, checks[0], len(checks), failed)
        for (exercise_id, _), checks in tried.items()
        if (failed := sum(check.status != "passed" for check in checks))
    ]
    # One more in the divisor, so that 1 of 1 doesn't outrank 90 of 100.
    return sorted(found, key=lambda each: -each.failed / (each.tried + 1))


def commonest_mistakes(records: Sequence[Record]) -> list[MistakeGroup]:
    """Group students by diagnosed mistake, the largest group first."""
    groups: dict[tuple[str, str], MistakeGroup] = {}
    for record, exercise in _results(records):
        for mistake in exercise.mistakes:
            group = groups.setdefault((exercise.id, mistake.id), MistakeGroup(exercise.id, mistake.message, [], []))
            group.students.append(record)
    return _largest_first(list(groups.values()))


def failing_alike(records: Sequence[Record]) -> list[MistakeGroup]:
    """Group students who fail with the same values and have no diagnosis: a mistake worth writing down."""
    groups: dict[tuple[str, str], MistakeGroup] = {}
    for record, exercise in _results(records):
        if exercise.failure_key and not exercise.mistakes:
            failed = [check for check in exercise.checks if check.status not in ("passed", *NOT_TRIED)]
            if failed:
                group = MistakeGroup(exercise.id, failed[0].message, [], failed)
                groups.setdefault((exercise.id, exercise.failure_key), group).students.append(record)
    return _largest_first([group for group in groups.values() if len(group.students) > 1])


def concerns(records: Sequence[Record]) -> list[Concern]:
    """List everything that needs a human, held marks first."""
    found = [Concern("Held", record, "", _why_held(record)) for record in records if record.is_held]
    found += [Concern("Flag", record, "", flag) for record in records for flag in record.flags]
    found += _stale_overrides(records)
    found += _other_peoples_names(records)
    found += _unsure_proofs(records)
    return found


def _why_held(record: Record) -> str:
    """Give the reason, and for each override that waits for the teacher, its figures and the ways to settle it."""
    sentences = [record.held]
    marks: list[Record | ExerciseResult] = [record, *record.exercises]
    for graded in marks:
        if graded.override and graded.override.unconfirmed:
            sentences.append(
                f"You set {'the total' if graded is record else graded.id} to {mark_text(graded.override.score)}. "
                f"The checks now give {mark_text(graded.override.graded_score)} of {mark_text(graded.max_score)}. "
                f"Delete or edit that row, or keep it with --confirm {shlex.quote(record.id)}."
            )
    return " ".join(sentences)


def _stale_overrides(records: Sequence[Record]) -> Iterator[Concern]:
    for record in records:
        for exercise_id, override in overrides_of(record).items():
            if override.work_changed and not override.unconfirmed:
                message = (
                    f"The work has changed since you set the mark to {mark_text(override.score)}. "
                    f"The checks now give {mark_text(override.graded_score)}."
                )
                yield Concern("Override", record, exercise_id, message)


def _other_peoples_names(records: Sequence[Record]) -> Iterator[Concern]:
    """Find personal inputs that were drawn for a classmate's name, or for one unlike the student's."""
    signed = [(record, each, person_key(each.signed)) for record, each in _results(records) if each.signed]
    if not signed:
        return
    names = {person_key(record.name) for record in records}
    uses = Counter((exercise.id, key) for _, exercise, key in signed)
    for record, exercise, key in signed:
        if key == person_key(record.name):
            continue
        known_as = name_key(f"{record.name} {record.id} {record.email.partition('@')[0]}")
        resembles = any(len(word) > 2 and word in known_as for word in key.split())
        # A folder called `s1042` or `s_1042` says nothing about its owner's name.
        is_named = record.name != record.id or " " in name_key(record.name)
        if key in names or (not resembles and (uses[exercise.id, key] > 1 or is_named)):
            yield Concern("Name", record, exercise.id, f"The personal inputs are those of “{exercise.signed}”.")


def _unsure_proofs(records: Sequence[Record]) -> Iterator[Concern]:
    """Find proofs that lost points with no false step, and so may be right."""
    for record, exercise in _results(records):
        for check in exercise.checks:
            if check.proof and check.status != "passed" and not (exercise.override or record.override):
                refused = [line for line in check.proof.lines if line.verdict not in ("ok", "incomplete")]
                if refused and all(line.verdict in UNSURE_VERDICTS for line in refused):
                    where = ", ".join(f"line {line.number} is {line.verdict}" for line in refused[:3])
                    yield Concern("Proof", record, exercise.id, f"{check.title}: no step is false, but {where}.")


def _results(records: Sequence[Record]) -> Iterator[tuple[Record, ExerciseResult]]:
    return ((record, exercise) for record in records for exercise in record.exercises)


def _largest_first(groups: list[MistakeGroup]) -> list[MistakeGroup]:
    return sorted(groups, key=lambda group: -len(group.students))
