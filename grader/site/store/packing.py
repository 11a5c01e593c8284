"""The binary columns: files, work and results. What is written here must open in every later version."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from grader.course.model import Exercise
from grader.formats.written import Sheet, restated
from grader.record import ExerciseResult, Picture, Source
from grader.submissions.submission import Work

Stored = bytes | memoryview


class _StoredWork(Struct):
    """The part of a `Work` that is left once the student has settled every doubt."""

    files: dict[str, Source]
    helpers: dict[str, Source]
    notes: list[str]
    pictures: list[Picture] = []
    sheet: Sheet | None = None  # the questions that its written answers are to
    others: dict[str, Source] = {}


class StoredAnswer(Struct, array_like=True):
    """A written answer or a proof in an attempt."""

    check_id: str
    digest: str
    share: float  # of the check's points, as the checker gave it
    is_pending: bool
    is_misplaced: bool = False  # it stood under no heading, so it may be no answer at all


_ANSWERS = msgspec.msgpack.Decoder(list[StoredAnswer])


def pack_answers(result: ExerciseResult) -> bytes:
    """Encode what a person may mark in a result."""
    answers = [
        StoredAnswer(each.id, answer.digest, each.score / each.max_score, each.status == "pending", answer.is_misplaced)
        for each in result.checks
        if (answer := each.answer) and each.max_score
    ]
    return msgspec.msgpack.encode(answers) if answers else b""


def unpack_answers(stored: Stored) -> list[StoredAnswer]:
    """Decode what a person may mark in an attempt."""
    return _ANSWERS.decode(stored) if stored else []


def pack_files(files: Mapping[str, str | bytes]) -> bytes:
    """Encode files by name."""
    return msgspec.msgpack.encode(files)


def unpack_texts(stored: Stored) -> dict[str, str]:
    """Decode a draft's files."""
    return msgspec.msgpack.decode(stored, type=dict[str, str])


def pack_work(work: Work, exercise: Exercise) -> bytes:
    """Encode the work of an attempt."""
    sheet = exercise.sheet() if ".md" in work.files else None
    return msgspec.msgpack.encode(_StoredWork(work.files, work.helpers, work.notes, work.pictures, sheet, work.others))


def unpack_work(stored: Stored, to_grade_as: Exercise | None = None) -> Work:
    """Decode the work of an attempt: as it was handed in, or fitted to the questions that an exercise has now."""
    work = msgspec.msgpack.decode(stored, type=_StoredWork)
    if work.sheet and to_grade_as and to_grade_as.questions and (now := to_grade_as.sheet()) != work.sheet:
        work.files[".md"] = Source(work.files[".md"].file, restated(work.files[".md"].text, work.sheet, now))
    return Work(work.files, work.helpers, work.notes, pictures=work.pictures, others=work.others)


def unpack_result(stored: Stored) -> ExerciseResult:
    """Decode a whole result, as a worker wrote it. It shows the hidden checks, so it is not for students."""
    return msgspec.json.decode(stored, type=ExerciseResult)
