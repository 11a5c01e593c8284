"""Apply an assignment's due date and late policy. A time comes only from the LMS, and no time means no penalty."""

import math
from datetime import datetime, timedelta

from msgspec.structs import replace

from grader.course.model import Selection
from grader.course.schedule import LatePolicy
from grader.errors import UserError
from grader.output.late_notice import late_notice
from grader.record import Lateness, Record, points, rounded
from grader.submissions.names import listing
from grader.submissions.roster.student_index import StudentIndex
from grader.submissions.submission import Submission


class Deadlines:
    """When each student's work was due."""

    def __init__(self, selection: Selection, student_index: StudentIndex) -> None:
        self._assignment = selection.course.assignments.get(selection.assignment)
        self._student_index = student_index
        self.has_due_date = bool(self._assignment and self._assignment.due)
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
                return _flagged(record, "The LMS marks this as late, but not by how much. Nothing was taken off.")
            if self.has_due_date and submission.work:
                return _flagged(record, "The time of handing in is unknown. Nothing was taken off.")
            return record
        granted = map(assignment.local, self._student_index.due_dates(submission.id))
        due = max([assignment.deadline(self._extensions.get(submission.id, "")), *granted])
        handed_in = assignment.local(submission.handed_in)
        minutes = int((handed_in.timestamp() - due.timestamp()) // 60)  # the due minute itself is in time
        if minutes <= 0:
            return record
        message = late_notice(handed_in, due, minutes)
        policy = assignment.late
        penalty = _penalty(record, policy, due, handed_in) if policy and minutes > policy.grace_minutes else 0
        if penalty and self.unclaimed:
            record = _flagged(record, f"Penalised as late, while an extension fits nobody: {listing(self.unclaimed)}.")
        return replace(record, score=points(record.score - penalty), lateness=Lateness(message, rounded(penalty)))


def _penalty(record: Record, policy: LatePolicy, due: datetime, handed_in: datetime) -> float:
    """Return the points to take off."""
    if record.override:
        return 0
    # Days go by the clock, so that a change to summer time doesn't move the end of one.
    days = max(1, math.ceil((handed_in - due) // timedelta(minutes=1) / (24 * 60)))
    open_marks = [exercise for exercise in record.exercises if not exercise.override]  # an override is final
    earned = sum(exercise.score for exercise in open_marks)
    if policy.zero_after_days is not None and days > policy.zero_after_days:
        return points(earned)
    base = earned if policy.of == "earned" else sum(exercise.max_score for exercise in open_marks)
    return points(min(earned, base * days * policy.percent_per_day / 100))


def _flagged(record: Record, flag: str) -> Record:
    return replace(record, flags=[*record.flags, flag])
