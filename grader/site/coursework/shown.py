"""A student's own attempt as they may see it: with the numbers that staff see, and with what becomes of its answers."""

import dataclasses
from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from grader.course.model import Exercise
from grader.judge.questions import check_questions
from grader.marking import held_while_pending, is_question
from grader.record import Check, ExerciseResult, Override, points, redact
from grader.site.coursework import awaiting
from grader.site.coursework.attempts import attempts_of, shown_result
from grader.site.coursework.awaiting import Notice
from grader.site.coursework.exercise_marks import ExerciseMark
from grader.site.coursework.results import attempt_result
from grader.site.coursework.terms import Terms
from grader.site.store.models import Attempt
from grader.submissions.submission import Work

NOT_MARKED = "This version of the answer is not marked."


@dataclass
class Shown:
    """A redacted result."""

    result: ExerciseResult
    notices: list[Notice] = field(default_factory=list)

    @property
    def passed_over(self) -> set[str]:
        """The checks whose answer or proof no marker will read."""
        return {notice.check_id for notice in self.notices if notice.is_passed_over}

    @property
    def waiting(self) -> float:
        """The points that a marker may still add."""
        checks = (each for each in self.result.checks if each.status == "pending" and each.id not in self.passed_over)
        return points(sum(check.max_score - check.score for check in checks))


def involves_staff(terms: Terms, exercise: Exercise) -> bool:
    """Whether a person may have a say in a result. If not, the stored one is all that there is to show."""
    return bool(exercise.questions or exercise.theorems or terms.check_overrides or terms.comments)


def shown_attempt(terms: Terms, mark: ExerciseMark, attempt: Attempt | None, now: datetime) -> Shown:
    """An attempt's result in the assignment's points. While marks are withheld, so is all that staff gave or wrote."""
    attempt = next((each for each in mark.attempts if each == attempt), None)  # it may have been graded since
    if terms.withholds_hidden_results(now):
        undecided = dataclasses.replace(terms, check_overrides={}, answer_overrides={})
        whole = attempt_result(undecided, dataclasses.replace(mark, answers=[], counting_answers={}), attempt)
    else:
        whole = attempt_result(terms, mark, attempt)
    whole.comments = terms.comments_on(mark.exercise.id)
    result = shown_result(terms, whole, now)
    if attempt is None or not attempt.has_mark:
        return Shown(result)
    shown = Shown(result, awaiting.after_hand_in(terms, mark, attempt, result, now))
    checks = [_unmarked(check) if check.id in shown.passed_over else check for check in result.checks]
    shown.result = held_while_pending(replace(result, checks=checks))
    return shown


def _unmarked(check: Check) -> Check:
    """What no marker will read doesn't wait for one."""
    if check.status != "pending":
        return check
    return (
        replace(check, status="missing", message=NOT_MARKED) if is_question(check) else replace(check, status="failed")
    )


def shown_check(terms: Terms, exercise: Exercise, result: ExerciseResult, now: datetime) -> Shown:
    """The result of a Check, in the exercise's own points. Its questions are worth what their rubrics are now."""
    result = redact(result)
    if not exercise.questions:
        return Shown(result)
    worth = {name: rubric.total for name, rubric in terms.rubrics(exercise.id).items()}
    checks = [replace(check, max_score=worth.get(check.id, check.max_score)) for check in result.checks]
    notices = awaiting.before_hand_in(terms, exercise, attempts_of(terms, exercise.id), checks, now)
    return Shown(replace(result, checks=checks, max_score=points(sum(check.max_score for check in checks))), notices)


def late_answers(terms: Terms, exercise: Exercise, work: Work, now: datetime) -> list[Notice]:
    """Warn of the written answers in some work that would not be marked, if it were handed in now."""
    if not (exercise.questions and terms.is_late(now)):
        return []
    checks = check_questions(exercise, work.files.get(".md"))
    return awaiting.before_hand_in(terms, exercise, attempts_of(terms, exercise.id), checks, now)


def in_own_points(result: ExerciseResult, mark: ExerciseMark) -> ExerciseResult:
    """Take a result from the assignment's points back to the exercise's own, which the API gives."""

    def own(value: float) -> float:
        return points(value / mark.scale)

    def of_override(given: Override | None) -> Override | None:
        return given and replace(given, score=own(given.score), graded_score=own(given.graded_score))

    def of_check(each: Check) -> Check:
        return replace(each, score=own(each.score), max_score=own(each.max_score), override=of_override(each.override))

    totals = {name: own(getattr(result, name)) for name in ("score", "max_score", "hidden_points")}
    return replace(result, checks=list(map(of_check, result.checks)), **totals)
