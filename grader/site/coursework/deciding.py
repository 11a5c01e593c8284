"""Make and undo staff's decisions about an assignment, each only if it makes sense now."""

from dataclasses import replace
from typing import Any

import msgspec

from grader.course.model import Course
from grader.marking import is_question
from grader.record import Check
from grader.site.coursework import accounts, changes, typed
from grader.site.coursework.answers import answers_to_mark
from grader.site.coursework.attempts import competing
from grader.site.coursework.changes import (
    CheckOverride,
    Comment,
    CourseChange,
    Extension,
    ExtraAttempts,
    MarkOverride,
    PersonChange,
    Settings,
    SolutionShown,
    UploadOverride,
)
from grader.site.coursework.exercise_marks import ExerciseMark
from grader.site.coursework.refusals import Conflict, Forbidden, NotFound, Refused
from grader.site.coursework.results import attempt_result
from grader.site.coursework.terms import ClassTerms, Terms, with_settings
from grader.site.store.models import Attempt, Change, Person, Role
from grader.site.store.packing import unpack_answers

MOST_EXTRA_ATTEMPTS = 100  # at a time


def change_settings(author: Person, reason: str, class_terms: ClassTerms, values: dict[str, Any]) -> None:
    """Give keys of the assignment other values. Call it within `accounts.in_turn`."""
    if not values:
        raise Refused("Nothing was changed: these are the present settings.")
    try:
        with_settings(class_terms.assignment, values)
    except msgspec.ValidationError as error:
        raise Refused(f"These settings don't fit: {error}") from None
    changes.decide(author, reason, class_terms.name, None, Settings(values))


def extend(author: Person, reason: str, terms: Terms, until: str) -> None:
    """Give a student a due date of their own, in place of any earlier extension."""
    if not terms.assignment.due:
        raise Refused("This assignment has no due date to extend. Give it one in its settings.")
    if not (until := typed.date(until, "The extension")):
        raise Refused("Give the new due date, or a span such as `2 days`.")
    try:
        terms.assignment.deadline(until)
    except (ValueError, OverflowError) as error:
        raise Refused(f"That extension doesn't fit: {error}") from None
    changes.decide(author, reason, terms.name, terms.person, Extension(until))


def add_attempts(author: Person, reason: str, terms: Terms, count: str) -> None:
    """Give a student more hand-ins on each exercise."""
    extra = ExtraAttempts(typed.whole_number(count, "The number of attempts", 1, MOST_EXTRA_ATTEMPTS))
    changes.decide(author, reason, terms.name, terms.person, extra)


def override(
    author: Person,
    reason: str,
    terms: Terms,
    mark: ExerciseMark,
    score: str,
    comment: str,
    *,
    extra_credit: bool = False,
) -> None:
    """Set a final mark for one exercise. Setting a held override again confirms it."""
    if mark.max_score is None:
        raise Conflict("The site is still finding out what this exercise is worth. Try again in a moment.")
    given = typed.mark(score, mark.max_score, extra_credit=extra_credit)
    decision = MarkOverride(mark.exercise.id, given, mark.max_score, mark.graded_score, _comment(comment))
    changes.decide(author, reason, terms.name, terms.person, decision)


def override_check(
    author: Person,
    reason: str,
    terms: Terms,
    mark: ExerciseMark,
    attempt: Attempt,
    check_id: str,
    score: str,
    comment: str,
    *,
    extra_credit: bool = False,
) -> Change:
    """Set the mark of one check of an attempt, before lateness. Setting a held override again confirms it."""
    if mark.override:
        raise Conflict("Staff have set this exercise's whole mark, so no check can move it. Change or undo that.")
    if attempt not in mark.attempts or not attempt.has_mark:
        raise Conflict("This attempt has no mark yet, so its checks can't be changed. Set the exercise's mark instead.")
    # Without the earlier overrides, so that the check has what the checker or a marker gave it.
    graded = attempt_result(replace(terms, check_overrides={}, answer_overrides={}), mark, attempt)
    if not (check := next((each for each in graded.checks if each.id == check_id), None)):
        raise NotFound("This attempt has no such check.")
    answer = (check.answer.digest if check.answer else "") if is_question(check) else None
    if answer is not None and answer not in _answers_that_may_count(terms, mark, check_id):
        raise Conflict("The answer in another attempt is the one that counts. Set the mark there.")
    if answer is None and attempt not in competing(terms, mark.attempts):
        raise Conflict("Only the last attempt counts in this assignment. Set the check's mark there.")
    given = typed.mark(score, check.max_score, extra_credit=extra_credit)
    graded_score = _before_markers(attempt, check)
    decision = CheckOverride(
        mark.exercise.id, attempt.pk, check_id, given, check.max_score, graded_score, _comment(comment), answer
    )
    return changes.decide(author, reason, terms.name, terms.person, decision)


def comment(author: Person, reason: str, terms: Terms, exercise_id: str, text: str) -> None:
    """Write to a student about an exercise, and leave the mark as it is."""
    if not (text := _comment(text)):
        raise Refused("Write the comment.")
    decision = Comment(terms.exercise(exercise_id).id, text)
    changes.decide(author, reason.strip() or "A comment.", terms.name, terms.person, decision)


def may_undo(person: Person, change: Change) -> bool:
    """Whether a member of staff could have made such a change."""
    decision = changes.decision_of(change)
    is_for_assistants = isinstance(decision, MarkOverride | CheckOverride | Comment | UploadOverride)
    return is_for_assistants or (person.role == Role.TEACHER and not isinstance(decision, SolutionShown))


def undo(author: Person, reason: str, course: Course, change: Change) -> None:
    """Take a change back."""
    decision = changes.decision_of(change)
    if isinstance(decision, SolutionShown):
        raise Conflict("What was shown can't be undone. To hide the solution again, undo its release.")
    if not may_undo(author, change):
        raise Forbidden("Only a teacher can undo a change of people, dates or settings.")
    if isinstance(decision, CourseChange):
        raise Conflict("Undo this on the page Course, which first shows whose marks would move.")
    if isinstance(decision, PersonChange):
        accounts.undo(author, reason, change, decision)
        return
    with accounts.in_turn():
        did_fit = change.assignment in course.assignments and not ClassTerms(course, change.assignment).problem
        changes.undo(author, reason, change)
        if did_fit and ClassTerms(course, change.assignment).problem:
            raise Conflict("Later settings depend on this change. Undo those first, or set the dates anew.")


def _comment(text: str) -> str:
    return typed.plain_text(text, "The comment", typed.MOST_CHARACTERS)


def _answers_that_may_count(terms: Terms, mark: ExerciseMark, check_id: str) -> list[str]:
    """Their digests. An empty one stands for a question that was not answered."""
    rubric = terms.rubrics(mark.exercise.id)[check_id]
    return [answer.key.digest for answer in answers_to_mark(terms, mark.attempts, check_id, rubric, {})] or [""]


def _before_markers(attempt: Attempt, check: Check) -> float:
    """What an override is later held against: the checker's score of a proof, and else the check's own."""
    shares = {answer.check_id: answer.share for answer in unpack_answers(attempt.answers)}
    return check.score if is_question(check) or check.id not in shares else shares[check.id] * check.max_score
