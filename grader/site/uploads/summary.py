"""What the site keeps of an uploaded class's last run, beside its output folder."""

from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.analysis.concerns import Concern
from grader.files import atomic_writer
from grader.marking import AnswerKey
from grader.output.run_summary import RunSummary, describe_students, describe_uploads
from grader.record import ExerciseResult, Record


class Summary(Struct, kw_only=True):
    """A finished run. It can be made again from the database, so no backup has it."""

    state: str  # a digest of all that it was made from
    records: dict[str, Record]  # by id, with their marks and little else
    answers: dict[str, list[AnswerKey]]  # by student: those that go to a marker, marked or not
    concerns: list[Concern]
    moved: list[str]
    remarks: list[str]
    to_upload: list[str]  # files of the output folder, in the order in which the LMS needs them


def summarise(run: RunSummary, state: str, notices: list[str]) -> Summary:
    """Keep what the pages need of a run."""
    records = {record.id: _marks_only(record) for record in run.records}
    concerns = [
        replace(concern, cases=[replace(case, student=records[case.student.id]) for case in concern.cases])
        for concern in run.concerns
    ]
    return Summary(
        state=state,
        records=records,
        answers={record.id: _answers_to_mark(record) for record in run.records},
        concerns=concerns,
        moved=run.moved,
        remarks=[*notices, *describe_students(run), *describe_uploads(run)],
        to_upload=run.uploads,
    )


def save_summary(summary: Summary, path: Path) -> None:
    """Write a summary, whole or not at all."""
    with atomic_writer(path) as file:
        file.write(msgspec.json.encode(summary))


def read_summary(path: Path) -> Summary | None:
    """Read a summary, unless there is none that this version can use."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=Summary)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def _marks_only(record: Record) -> Record:
    exercises = [
        ExerciseResult(
            each.id,
            each.score,
            each.max_score,
            each.title,
            held=each.held,
            pending=each.pending,
            override=each.override,
        )
        for each in record.exercises
    ]
    return replace(record, exercises=exercises, notes=[], flags=[])


def _answers_to_mark(record: Record) -> list[AnswerKey]:
    results = (result for result in record.exercises if not (record.override or result.override))
    return [
        AnswerKey(result.id, check.id, check.answer.digest)
        for result in results
        for check in result.checks
        if check.answer and (check.status == "pending" or check.answer.mark)
    ]
