"""One student's work in an assignment, and what staff decide about it. Nothing here is redacted."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.http import HttpResponse
from django.utils import timezone

from grader.digests import digest
from grader.marking import is_question
from grader.record import ExerciseResult
from grader.site.coursework import deciding, markings, releases
from grader.site.coursework.exercise_marks import ExerciseMark
from grader.site.coursework.marks import AssignmentMark, mark_of
from grader.site.coursework.people import lock
from grader.site.coursework.refusals import Refused
from grader.site.coursework.results import attempt_result, marked_result
from grader.site.coursework.terms import ClassTerms, Terms
from grader.site.store.models import Attempt, Change, Person
from grader.site.web.site import Request
from grader.site.web.staff import addresses, log
from grader.site.web.staff.forms import Mistake, entered, require_unchanged, saved, staff_page, submit
from grader.site.web.staff.needs import REMEDIES
from grader.site.web.staff.people import find_person

Decide = Callable[[AssignmentMark, str], None]  # is given the present mark and the reason


class Form(NamedTuple):
    """A form about a student."""

    name: str
    page: str
    show_again: Callable[[Mistake], HttpResponse]


class Work(NamedTuple):
    """One exercise on a student's page."""

    mark: ExerciseMark
    result: ExerciseResult
    by_checks: dict[Attempt, float]  # what each attempt that has a mark earns without its written answers


def show(request: Request, assignment: str, person_id: int, mistake: Mistake | None = None) -> HttpResponse:
    """A student's marks, attempts and dates."""
    class_terms = ClassTerms(request.site.course, assignment)
    mark = mark_of(class_terms.of(student := find_person(person_id)))
    return staff_page(
        request,
        "student.html",
        mistake,
        mark=mark,
        exercises=[_work(mark.terms, each) for each in mark.exercises],
        student=student,
        seen=state(mark),
        visible=releases.have_been_visible(request.site.course, assignment, request.time),
        entries=log.entries(request, assignment=assignment, person=student),
        markings=markings.of_student(mark),
        remedies=REMEDIES,
    )


def extend(request: Request, assignment: str, person_id: int) -> HttpResponse:
    """Grant an extension."""

    def decide(mark: AssignmentMark, reason: str) -> None:
        deciding.extend(request.person, reason, mark.terms, entered(request, "until"))

    return _decide(request, assignment, person_id, "extension", decide)


def add_attempts(request: Request, assignment: str, person_id: int) -> HttpResponse:
    """Grant more attempts."""

    def decide(mark: AssignmentMark, reason: str) -> None:
        deciding.add_attempts(request.person, reason, mark.terms, entered(request, "count"))

    return _decide(request, assignment, person_id, "attempts", decide)


def override(request: Request, assignment: str, person_id: int, exercise: str) -> HttpResponse:
    """Set or confirm an exercise's mark."""

    def decide(mark: AssignmentMark, reason: str) -> None:
        score, comment, is_extra = entered(request, "score"), entered(request, "comment"), "extra" in request.POST
        deciding.override(request.person, reason, mark.terms, mark.of(exercise), score, comment, extra_credit=is_extra)

    return _decide(request, assignment, person_id, "override", decide, exercise)


def override_check(request: Request, assignment: str, person_id: int, exercise: str) -> HttpResponse:
    """Set or confirm the mark of one check."""
    return _decide(request, assignment, person_id, "check", partial(decide_check, request, exercise), exercise)


def comment(request: Request, assignment: str, person_id: int, exercise: str) -> HttpResponse:
    """Write to the student about an exercise."""

    def decide(mark: AssignmentMark, reason: str) -> None:
        deciding.comment(request.person, reason, mark.terms, exercise, entered(request, "text"))

    return _decide(request, assignment, person_id, "comment", decide, exercise)


def decide_check(request: Request, exercise: str, mark: AssignmentMark, reason: str) -> None:
    """Act on the form for one check, which its field `check` names as `attempt's number/check's id`."""
    part, (number, _, check_id) = mark.of(exercise), entered(request, "check").partition("/")
    if not (attempt := next((each for each in part.attempts if str(each.number) == number), None)):
        raise Refused("Choose the check.")
    given = (check_id, entered(request, "score"), entered(request, "comment"))
    is_extra = "extra" in request.POST
    deciding.override_check(request.person, reason, mark.terms, part, attempt, *given, extra_credit=is_extra)


def decision(request: Request, assignment: str, student: Person, form: Form, decide: Decide) -> HttpResponse:
    """Act on a form, if the student's marks are still those that it showed."""

    def save() -> HttpResponse:
        with transaction.atomic():
            lock(student)
            mark = mark_of(ClassTerms(request.site.course, assignment).of(student))
            require_unchanged(request, state(mark))
            decide(mark, entered(request, "reason"))
        return saved(form.page)

    return submit(request, form.name, save, form.show_again)


def state(mark: AssignmentMark) -> str:
    """What a decision rests on: the checks' marks, any regrade, the earlier decisions, and the solutions shown."""
    decisions = Change.objects.filter(assignment=mark.terms.name, person=mark.terms.person).count()
    regrades = [attempt.regraded for each in mark.exercises for attempt in each.attempts if attempt.regraded]
    visible = releases.have_been_visible(mark.terms.course, mark.terms.name, timezone.now())
    return digest([decisions, regrades, visible, [(each.graded_score, each.max_score) for each in mark.exercises]])


def _decide(
    request: Request, assignment: str, person_id: int, action: str, decide: Decide, exercise: str = ""
) -> HttpResponse:
    student = find_person(person_id)
    if exercise:  # one that doesn't exist has no form in which to say so
        ClassTerms(request.site.course, assignment).of(student).exercise(exercise)
    name = f"{action}/{exercise}" if exercise else action
    form = Form(name, addresses.of_student(assignment, student), partial(show, request, assignment, person_id))
    return decision(request, assignment, student, form, decide)


def _work(terms: Terms, mark: ExerciseMark) -> Work:
    by_checks = {
        attempt: sum(check.score for check in attempt_result(terms, mark, attempt).checks if not is_question(check))
        for attempt in mark.attempts
        if attempt.has_mark
    }
    return Work(mark, marked_result(terms, mark), by_checks)
