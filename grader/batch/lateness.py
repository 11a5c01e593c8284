"""Apply an assignment's due date and late policy. A time comes only from the LMS, and no time means no penalty."""

from datetime import datetime

from msgspec.structs import replace

from grader.causes import Cause
from grader.course.model import Selection
from grader.course.schedule import Assignment, minutes_late
from grader.errors import UserError
from grader.output.late_notice import late_notice
from grader.record import Lateness, Record, points, rounded
from grader.submissions.roster.student_index import StudentIndex
from grader.submissions.submission import Submission
from grader.text import listing


class Deadlines:
    """When each student's work was due."""

    def __init__(self, selection: Selection, student_index: StudentIndex) -> None:
        self._assignment = selection.course.assignments.get(selection.assignment)
        self._student_index = student_index
        self.has_due_date = bool(self._assignment and self._assignment.due)
        self.causes: dict[str, Cause] = {}  # of each flag given so far
        self._extensions: dict[str, str] = {}
        self.unclaimed: list[str] = []  # extensions for students who may just not have handed in yet
        where = f"course.yaml, `extensions` of {selection.assignment}"
        for student, extension in self._assignment.extensions.items() if self._assignment else ():
            if not student_index.has_roster and not student_index.matches(student):
                self.unclaimed.append(student)
            elif self._extensions.setdefault(student_index.find(student, where), extension) != extension:
                raise UserError(f"{where}: {student!r} has two extensions. Remove one.")

    def apply(self, record: Record, submission: Submission) -> Record:
        """Return the record with its lateness and penalty, or with a flag if its time is unknown."""
        assignment = self._assignment
        if not assignment or not assignment.due or not submission.handed_in:
            if submission.marked_late and submission.id not in self._extensions:
                return self._flagged(
                    record, "late by unknown", "The LMS marks this as late, but not by how much. Nothing was taken off."
                )
            if self.has_due_date and submission.work:
                return self._flagged(
                    record, "time unknown", "The time of handing in is unknown. Nothing was taken off."
                )
            return record
        granted = map(assignment.local, self._student_index.due_dates(submission.id))
        due = max([assignment.deadline(self._extensions.get(submission.id, "")), *granted])
        handed_in = assignment.local(submission.handed_in)
        if not (minutes := minutes_late(due, handed_in)):
            return record
        message = late_notice(handed_in, due, minutes)
        penalty = _penalty(record, assignment, due, handed_in)
        if penalty and self.unclaimed:
            record = self._flagged(
                record, "extension", f"Penalised as late, while an extension fits nobody: {listing(self.unclaimed)}."
            )
        return replace(record, score=points(record.score - penalty), lateness=Lateness(message, rounded(penalty)))

    def _flagged(self, record: Record, cause: Cause, flag: str) -> Record:
        self.causes[flag] = cause
        return replace(record, flags=[*record.flags, flag])


def _penalty(record: Record, assignment: Assignment, due: datetime, handed_in: datetime) -> float:
    """Return the points to take off. An override is final."""
    if record.override:
        return 0
    open_marks = [exercise for exercise in record.exercises if not exercise.override]
    earned, maximum = sum(each.score for each in open_marks), sum(each.max_score for each in open_marks)
    return points(assignment.penalty(earned, maximum, due, handed_in))
