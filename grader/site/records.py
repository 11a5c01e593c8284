"""Make a student's mark on the site into a `Record`. Every number comes from `coursework/marks.py`."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from grader.analysis.ranking import pseudonym
from grader.course.model import Selection
from grader.course.schedule import minutes_late
from grader.marks import finished, make_record
from grader.output.late_notice import late_notice
from grader.record import ExerciseResult, Lateness, Record, public_part, rounded
from grader.site.coursework.attempts import shows_rubric, without_early_rubric
from grader.site.coursework.exercise_marks import ExerciseMark
from grader.site.coursework.marks import AssignmentMark
from grader.site.coursework.results import marked_result
from grader.site.coursework.shown import shown_attempt
from grader.site.store.models import BlankResult
from grader.submissions.submission import Submission


class Records:
    """Makes the records of one assignment, each of whose exercises must have a `BlankResult`."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._ids = [exercise.id for exercise in selection.exercises]
        self._digests = dict(BlankResult.objects.values_list("exercise", "exercise_digest"))

    def whole(self, student: str, mark: AssignmentMark) -> Record:
        """The teacher's record. As under `grade`, exercises show their scores before lateness."""
        record = self._added_up(student, mark, [marked_result(mark.terms, each) for each in self._in_order(mark)])
        return finished(replace(record, score=mark.score, lateness=_lateness(mark)))

    def lesser(self, student: str, mark: AssignmentMark, now: datetime) -> Record | None:
        """The record for the student's feedback, if the site shows them less than a redacted whole one."""
        exercises = self._in_order(mark)
        if mark.terms.withholds_hidden_results(now):  # which attempt counts would tell of the hidden checks too
            last = [
                shown_attempt(mark.terms, each, each.attempts[-1] if each.attempts else None, now) for each in exercises
            ]
            return finished(self._added_up(student, mark, [each.result for each in last]))
        is_marked = any(answer.mark for each in exercises for answer in each.counting_answers.values())
        if all(each.counting or not each.attempts for each in exercises) and (
            shows_rubric(mark.terms, now) or not is_marked
        ):
            return None
        record = self.whole(student, mark)
        record.exercises = [without_early_rubric(mark.terms, each, now) for each in record.exercises]
        for each, shown in zip(exercises, record.exercises, strict=True):
            if each.attempts and not each.counting:  # a held attempt is free, so it tells nothing of the hidden checks
                public = public_part(shown)
                shown.checks, shown.notes, shown.mistakes, shown.metric = public.checks, public.notes, [], None
                shown.challenge = None
        return record

    def is_outdated(self, mark: ExerciseMark) -> bool:
        """Whether the checks, the reference or the seed have changed since the attempt that counts was graded."""
        present = self._digests[mark.exercise.id]  # empty if no server has run it yet
        return bool(mark.counting and not mark.override and present and mark.counting.exercise_digest != present)

    def _in_order(self, mark: AssignmentMark) -> list[ExerciseMark]:
        return sorted(mark.exercises, key=lambda each: self._ids.index(each.exercise.id))

    def _added_up(self, student: str, mark: AssignmentMark, results: Sequence[ExerciseResult]) -> Record:
        person = mark.terms.person
        record = make_record(self._selection, Submission(student, person.name, email=person.email), results)
        return replace(record, pseudonym=pseudonym(self._selection.course.seed, person.key))


def _lateness(mark: AssignmentMark) -> Lateness | None:
    """Say which of the attempts that count were late, and what that cost. An override is final."""
    terms, notices = mark.terms, []
    for each in mark.exercises:
        times = [answer.attempt.received for answer in each.counting_answers.values()]
        last = max([each.counting.received, *times]) if each.counting else None
        if terms.due and last and (minutes := minutes_late(terms.due, last)):
            notice = late_notice(terms.assignment.local(last), terms.due, minutes)
            notices.append(f"{each.exercise.title}: {notice}" if len(mark.exercises) > 1 else notice)
    penalty = sum(each.penalty for each in mark.exercises if not each.override)
    return Lateness(" ".join(notices), rounded(penalty)) if notices else None
