"""The teacher's final word on marks, from a CSV file that is only ever read."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.digests import digest
from grader.classroom.marks import mark_text, totalled
from grader.classroom.people import People
from grader.course.model import Selection
from grader.errors import UserError
from grader.record import ExerciseResult, Override, Record, rounded
from grader.text import name_key

if TYPE_CHECKING:
    from grader.intake.table import Row, Table

WHOLE_MARK = ""  # in place of an exercise's id
COLUMNS = ("student", "exercise", "score", "comment")


class Ruling(Struct, frozen=True):
    """One row of the file."""

    student: str
    written_as: str  # the id may change, as when someone who had handed in nothing does
    exercise: str
    score: float
    comment: str
    line: int


class Overrides:
    """The rulings, and for each a digest of the work and the maximum that it was first applied to."""

    def __init__(self, path: Path | None, selection: Selection, people: People, first_seen: dict[str, str]) -> None:
        self._path = path
        self._earlier = first_seen
        self.first_seen: dict[str, str] = {}
        self.rulings: dict[str, dict[str, Ruling]] = {}  # by student, then by exercise
        for ruling in _read(path, selection, people) if path else ():
            self._add(ruling)

    def apply(self, record: Record) -> Record:
        rulings = self.rulings.get(record.id)
        if not rulings:
            return record
        if whole := rulings.get(WHOLE_MARK):
            override = self._override(whole, record, digest([each.work_digest for each in record.exercises]))
            return replace(record, score=override.score, held="", override=override)
        return totalled(record, [self._ruled(each, rulings.get(each.id)) for each in record.exercises])

    def _add(self, ruling: Ruling) -> None:
        rulings = self.rulings.setdefault(ruling.student, {})
        for other in rulings.values():
            where = f"{self._path}, lines {other.line} and {ruling.line}"
            if other.exercise == ruling.exercise and (other.score, other.comment) != (ruling.score, ruling.comment):
                raise UserError(f"{where} conflict: both set the same mark of {ruling.student}. Remove one.")
            if (other.exercise == WHOLE_MARK) != (ruling.exercise == WHOLE_MARK):
                raise UserError(f"{where} conflict: they set {ruling.student}'s whole mark and a part. Keep one.")
        rulings[ruling.exercise] = ruling

    def _ruled(self, result: ExerciseResult, ruling: Ruling | None) -> ExerciseResult:
        if ruling is None:
            return result
        override = self._override(ruling, result, result.work_digest)
        return replace(result, score=override.score, held="", override=override)

    def _override(self, ruling: Ruling, graded: Record | ExerciseResult, work: str) -> Override:
        if ruling.score > rounded(graded.max_score):
            raise UserError(
                f"{self._path}, line {ruling.line}: {mark_text(ruling.score, exact=True)} is more than the "
                f"{mark_text(graded.max_score, exact=True)} points that {ruling.exercise or 'the whole'} is worth."
            )
        key = digest(replace(ruling, student="", line=0))  # so that editing a row confirms it for the present work
        present = digest([work, rounded(graded.max_score)])  # 4 given out of 4 doesn't mean 4 out of 10
        self.first_seen[key] = self._earlier.get(key, present)
        changed = self.first_seen[key] != present
        return Override(ruling.score, ruling.comment, rounded(graded.score), work_changed=changed)


def _read(path: Path, selection: Selection, people: People) -> list[Ruling]:
    from grader.intake.table import read_table

    wanted = f"the columns {', '.join(COLUMNS)}"
    table = read_table(path, is_header=lambda keys: all(name in keys for name in COLUMNS[:3]), wanted=wanted)
    return [_ruling(table, row, f"{path}, line {row.line}", selection, people) for row in table.rows]


def _ruling(table: "Table", row: "Row", where: str, selection: Selection, people: People) -> Ruling:
    from grader.intake.table import parse_number

    student, exercise, score, comment = (row.cell(table.column(name, f"{name}s")) for name in COLUMNS)
    value = parse_number(score)
    if value is None or value < 0:
        raise UserError(f"{where}: the score must be a number from 0 up, such as 7.5, and not {score!r}.")
    if score.isdecimal() and comment.isdecimal():
        raise UserError(
            f"{where}: is {score},{comment} the score? Write {score}.{comment}, or put words in the comment."
        )
    found = people.find(student, where)
    return Ruling(found, student, _exercise(exercise, selection, where), rounded(value), comment, row.line)


def _exercise(text: str, selection: Selection, where: str) -> str:
    key = name_key(text)
    by_id = [each.id for each in selection.exercises if name_key(each.id) == key]
    found = by_id or [each.id for each in selection.exercises if name_key(each.title) == key]
    if len(found) == 1:
        return found[0]
    if text.casefold() in ("", "total"):
        return WHOLE_MARK
    offered = ", ".join(each.id for each in selection.exercises)
    raise UserError(f"{where}: {text!r} is no exercise of this run. Write one of {offered}, or `total`.")
