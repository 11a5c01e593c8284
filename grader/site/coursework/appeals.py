"""Appeals: a student asks staff to look again at one check, and staff answer.

An answer changes only that student's mark, by an override. It never touches a `Marking`, which equal answers share.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from grader.course.model import Course
from grader.digests import digest
from grader.marking import AnswerKey, Rubric, is_question
from grader.record import Check, Evidence, ExerciseResult, rounded
from grader.site.coursework import deciding
from grader.site.coursework.answers import markings_in_force
from grader.site.coursework.awaiting import question_name
from grader.site.coursework.changes import CheckOverride, decision_of
from grader.site.coursework.exercise_marks import ExerciseMark
from grader.site.coursework.marks import mark_in
from grader.site.coursework.people import lock, students
from grader.site.coursework.refusals import Conflict, Refused
from grader.site.coursework.results import attempt_result
from grader.site.coursework.shown import shown_attempt
from grader.site.coursework.terms import Terms
from grader.site.coursework.typed import MOST_CHARACTERS, plain_text
from grader.site.coursework.unlisted import listed
from grader.site.store.models import Appeal, Attempt, Person

MOST_ANSWERS = 3  # about one check
MOST_APPEALS = 20  # of one student in one assignment, withdrawn ones too


@dataclass
class Option:
    """A check of an attempt, as its student sees it."""

    check: Check
    obstacle: str  # why they can't appeal it

    @property
    def title(self) -> str:
        """What the appeal is about, in few words."""
        return f"The answer to `{question_name(self.check)}`" if is_question(self.check) else self.check.title


@dataclass
class Case:
    """What staff look at to answer an appeal. It is not for students."""

    terms: Terms
    mark: ExerciseMark
    attempt: Attempt
    result: ExerciseResult
    check: Check | None  # none if a regrade has taken it away

    @property
    def state(self) -> str:
        """A digest of what an answer rests on."""
        return digest(msgspec.json.encode(self.check).decode())

    @property
    def rubric(self) -> Rubric | None:
        """What a marker may give, if the check is an answer or a proof."""
        return self.terms.rubrics(self.mark.exercise.id).get(self.check.id) if self.check else None

    @property
    def private_note(self) -> str:
        """What its marker wrote for staff."""
        if not (self.check and self.check.answer):
            return ""
        key = AnswerKey(self.mark.exercise.id, self.check.id, self.check.answer.digest)
        marking = markings_in_force(self.terms.name, [self.attempt]).get(key)
        return marking.note if marking else ""

    @property
    def counts(self) -> bool:
        """Whether the student's mark has this check's score in it."""
        if self.check and is_question(self.check):
            counting = self.mark.counting_answers.get(self.check.id)
            return (counting and counting.key.digest) == (self.check.answer and self.check.answer.digest)
        return self.mark.counting == self.attempt


@dataclass
class Answer:
    """What a member of staff has filled in."""

    text: str
    score: str  # empty to leave the mark as it is
    shows_evidence: bool
    seen: str  # the `Case.state` that they were shown


class NewMark(NamedTuple):
    """How an answer moved a check's mark."""

    before: float
    after: float
    max_score: float


@dataclass
class Response:
    """An answer, as its student reads it."""

    text: str
    new_mark: NewMark | None = None
    is_undone: bool = False  # that new mark
    evidence: Evidence | None = None  # of a hidden check, if staff chose to show it


def of_class() -> QuerySet[Appeal]:
    """The appeals of everyone who gets a mark, oldest first."""
    # With `__in`, SQLite goes through every attempt of every student.
    return _with_attempts().filter(Exists(students().filter(pk=OuterRef("attempt__person"))))


def open_appeals() -> QuerySet[Appeal]:
    """The class's appeals that wait for an answer."""
    return of_class().filter(state=Appeal.State.OPEN)


def of_person(person: Person) -> QuerySet[Appeal]:
    """One person's appeals, oldest first."""
    return _with_attempts().filter(attempt__person=person)


def still_set(course: Course, appeals: Iterable[Appeal]) -> list[Appeal]:
    """Those of some appeals whose exercise is still in its assignment."""
    ids = listed(course)
    return [each for each in appeals if (each.attempt.assignment, each.attempt.exercise) in ids]


def options(terms: Terms, mark: ExerciseMark, attempt: Attempt, now: datetime) -> list[Option]:
    """The checks of a student's attempt. Raises `Conflict` if they may not see its whole result."""
    if terms.withholds_hidden_results(now):
        raise Conflict("You can ask for a regrade once your mark is shown, after the due date.")
    if not attempt.has_mark:
        raise Conflict("This attempt has no mark yet, so there is nothing to regrade.")
    shown = shown_attempt(terms, mark, attempt, now)
    earlier = list(of_person(terms.person).filter(attempt__assignment=terms.name, attempt__exercise=attempt.exercise))

    def obstacle(check: Check) -> str:
        states = [appeal.state for appeal in earlier if appeal.check_id == check.id]
        if Appeal.State.OPEN in states:
            return "You have an open appeal about this check."
        if rounded(check.score) >= rounded(check.max_score):
            return "This check has all its points."
        if check.status == "pending":
            return "This still waits for a marker."
        if states.count(Appeal.State.ANSWERED) >= MOST_ANSWERS:
            return f"You have had {MOST_ANSWERS} answers about this check, which is the limit."
        return ""

    return [Option(check, obstacle(check)) for check in shown.result.checks]


def ask(terms: Terms, attempt: Attempt, check_id: str, message: str, now: datetime) -> Appeal:
    """Open an appeal about a check of the person's own attempt."""
    message = plain_text(message, "Your message", MOST_CHARACTERS)
    with transaction.atomic():
        lock(terms.person)
        found = options(terms, mark_in(terms, attempt.exercise), attempt, now)
        if not (option := next((each for each in found if each.check.id == check_id), None)):
            raise Refused("Choose the check that you want looked at again.")
        if option.obstacle:
            raise Conflict(option.obstacle)
        if not message:
            raise Refused("Say why you think that this check’s mark is wrong.")
        if of_person(terms.person).filter(attempt__assignment=terms.name).count() >= MOST_APPEALS:
            raise Conflict(f"You have made {MOST_APPEALS} appeals in this assignment, which is the limit.")
        return Appeal.objects.create(
            attempt=attempt, check_id=check_id, check_title=option.title, message=message, opened=now
        )


def withdraw(appeal: Appeal, now: datetime) -> None:
    """Close an appeal without an answer. Doing so twice changes nothing."""
    with transaction.atomic():
        lock(appeal.attempt.person)
        same = Appeal.objects.filter(pk=appeal.pk)
        if same.filter(state=Appeal.State.ANSWERED).exists():
            raise Conflict("This appeal has been answered already, so it can’t be withdrawn.")
        same.filter(state=Appeal.State.OPEN).update(state=Appeal.State.WITHDRAWN, closed=now)


def case_of(terms: Terms, appeal: Appeal) -> Case:
    """The appealed check as it stands now."""
    mark = mark_in(terms, appeal.attempt.exercise)
    result = attempt_result(terms, mark, appeal.attempt)
    check = next((each for each in result.checks if each.id == appeal.check_id), None)
    return Case(terms, mark, appeal.attempt, result, check)


def answer(author: Person, appeal: Appeal, terms_of: Callable[[Person], Terms], given: Answer, now: datetime) -> None:
    """Close an appeal with an answer, and with any other mark for its check: both or neither."""
    with transaction.atomic():
        lock(appeal.attempt.person)
        _require_open(appeal)
        case = case_of(terms_of(appeal.attempt.person), appeal)
        if given.seen != case.state:
            raise Conflict("This check has changed since you opened the page. Look at it again, and then answer.")
        if not (text := plain_text(given.text, "The answer", MOST_CHARACTERS)):
            raise Refused("Write an answer for the student.")
        appeal.state, appeal.closed, appeal.answerer, appeal.answer = Appeal.State.ANSWERED, now, author, text
        if given.score.strip():
            appeal.score_before = case.check.score if case.check else 0
            reason, comment = f"Appeal {appeal.pk}: {text}"[:MOST_CHARACTERS], "Set in answer to your appeal."
            appeal.change = deciding.override_check(
                author, reason, case.terms, case.mark, case.attempt, appeal.check_id, given.score, comment
            )
        if given.shows_evidence and case.check and case.check.evidence:
            appeal.evidence = msgspec.json.encode(case.check.evidence)
        appeal.save()


def response_of(appeal: Appeal) -> Response | None:
    """All that the answer to an appeal tells its student. The reason for a change is no part of it."""
    if appeal.state != Appeal.State.ANSWERED:
        return None
    response = Response(appeal.answer)
    if appeal.evidence:
        response.evidence = msgspec.json.decode(appeal.evidence, type=Evidence)
    if appeal.change and isinstance(given := decision_of(appeal.change), CheckOverride):
        response.new_mark = NewMark(appeal.score_before, given.score, given.max_score)
        response.is_undone = hasattr(appeal.change, "undone_by")
    return response


def response_to(terms: Terms, appeal: Appeal, now: datetime) -> Response | None:
    """The answer that a student may read now. A later due date withholds it again, with their mark."""
    return None if terms.withholds_hidden_results(now) else response_of(appeal)


def _with_attempts() -> QuerySet[Appeal]:
    large = ("attempt__work", "attempt__upload", "attempt__result")
    return Appeal.objects.select_related("attempt__person", "answerer").defer(*large).order_by("pk")


def _require_open(appeal: Appeal) -> None:
    present = Appeal.objects.select_related("answerer").get(pk=appeal.pk)
    if present.answerer:
        raise Conflict(f"{present.answerer.name} has answered this appeal meanwhile, so this answer was not sent.")
    if present.state != Appeal.State.OPEN:
        raise Conflict("The student has withdrawn this appeal, so this answer was not sent.")
