"""A student's appeals: make one, withdraw it, and read the answer."""

import uuid
from dataclasses import dataclass

from django.http import HttpResponse, HttpResponseRedirect

from grader.course.model import Exercise
from grader.site.coursework import appeals
from grader.site.coursework.appeals import Response
from grader.site.coursework.attempts import without_content
from grader.site.coursework.marks import mark_in
from grader.site.coursework.refusals import NotFound
from grader.site.coursework.terms import ClassTerms, Terms
from grader.site.coursework.typed import MOST_CHARACTERS
from grader.site.store.models import Appeal
from grader.site.web.responses import page
from grader.site.web.site import Request, own_terms
from grader.site.web.staff.forms import Mistake, entered, submit


@dataclass
class Entry:
    """One of a student's appeals."""

    appeal: Appeal
    terms: Terms
    exercise: Exercise
    response: Response | None


def own_appeals(request: Request) -> HttpResponse:
    """List the person's appeals, newest first. Their answers then count as read."""
    entries = entries_of(request)
    response = page(request, "appeals/own.html", entries=entries[::-1])
    Appeal.objects.filter(pk__in=[each.appeal.pk for each in entries if each.response]).update(is_read=True)
    return response


def entries_of(request: Request) -> list[Entry]:
    """The person's appeals in the exercises that they can see."""
    course, now = request.site.course, request.time
    own = appeals.still_set(course, appeals.of_person(request.person))
    terms_in = {name: ClassTerms(course, name).of(request.person) for name in {each.attempt.assignment for each in own}}
    return [
        Entry(appeal, terms, terms.exercise(appeal.attempt.exercise), appeals.response_to(terms, appeal, now))
        for appeal in own
        if (terms := terms_in[appeal.attempt.assignment]).is_visible(now)
    ]


def ask(request: Request, id: uuid.UUID) -> HttpResponse:
    """The form for an appeal about one of an attempt's checks."""
    if not (attempt := without_content().filter(pk=id, person=request.person).first()):
        raise NotFound("You have no such attempt.")
    terms = own_terms(request, attempt.assignment)

    def show(mistake: Mistake) -> HttpResponse:
        mark = mark_in(terms, attempt.exercise)
        options = appeals.options(terms, mark, attempt, request.time)
        limits = {"characters": MOST_CHARACTERS, "answers": appeals.MOST_ANSWERS, "appeals": appeals.MOST_APPEALS}
        values = {"terms": terms, "mark": mark, "attempt": attempt, "options": options, "most": limits}
        return page(request, "appeals/new.html", mistake.status, mistake=mistake, **values)

    def send() -> HttpResponse:
        appeals.ask(terms, attempt, entered(request, "check"), entered(request, "message"), request.time)
        return HttpResponseRedirect("/appeals")

    return submit(request, "appeal", send, show) if request.method == "POST" else show(Mistake())


def withdraw(request: Request, appeal_id: int) -> HttpResponse:
    """Take an open appeal back."""
    if not (appeal := appeals.of_person(request.person).filter(pk=appeal_id).first()):
        raise NotFound("You have no such appeal.")
    appeals.withdraw(appeal, request.time)
    return HttpResponseRedirect("/appeals")
