"""The HTTP API, for `submit`, CI and other programs."""

import uuid

from django.http import HttpResponse

from grader.output.explanation import as_advice
from grader.record import ExerciseResult
from grader.site.coursework.attempts import attempts_left, attempts_of
from grader.site.coursework.marks import mark_in
from grader.site.coursework.shown import Shown, in_own_points, involves_staff, shown_attempt
from grader.site.coursework.terms import Terms
from grader.site.store.models import Attempt
from grader.site.web import sending
from grader.site.web.access import ANYONE, SIGNED_IN, route
from grader.site.web.responses import json
from grader.site.web.site import Request, own_terms


def health(request: Request) -> HttpResponse:
    """200 once the site can grade."""
    can_grade = request.site.queue.can_grade.is_set()
    return HttpResponse("ok\n" if can_grade else "starting\n", "text/plain", 200 if can_grade else 503)


def check(request: Request, assignment: str, exercise: str) -> HttpResponse:
    """Run the public checks."""
    terms = own_terms(request, assignment)
    return _answer(request, sending.check(request, terms, exercise, sending.sent_files(request)))


def hand_in(request: Request, assignment: str, exercise: str) -> HttpResponse:
    """Store an attempt, and run all checks."""
    terms = own_terms(request, assignment)
    return _answer(request, sending.hand_in(request, terms, exercise, sending.sent_files(request)))


def attempt(request: Request, id: uuid.UUID) -> HttpResponse:
    """Fetch the result of a hand-in or a Check."""
    return _answer(request, sending.progress(request, id))


def _answer(request: Request, progress: sending.Progress) -> HttpResponse:
    answer: dict[str, object] = {"id": progress.id}
    if progress.notices:
        answer["notices"] = [notice.text for notice in progress.notices]
    if progress.outcome is None:
        response = json(answer | {"state": "queued"}, 202)
        response["Retry-After"] = "1"
        return response
    answer |= {"state": "graded", "result": progress.outcome}
    if isinstance(progress.outcome, ExerciseResult):
        answer["next"] = as_advice(sending.next_step_of(Shown(progress.outcome, list(progress.notices))))
    if progress.attempt and progress.terms:
        answer["attempts_left"] = attempts_left(progress.terms, attempts_of(progress.terms, progress.attempt.exercise))
        answer["is_late"] = progress.terms.is_late(progress.attempt.received)
        if progress.attempt.regraded:
            answer["regraded"] = progress.attempt.regraded
        answer |= _from_staff(request, progress.terms, progress.attempt)
    return json(answer)


def _from_staff(request: Request, terms: Terms, attempt: Attempt) -> dict[str, object]:
    """The result with what staff have given and written, and what becomes of its answers. Most have none of that."""
    if attempt.exercise not in terms.assignment.points or not involves_staff(terms, terms.exercise(attempt.exercise)):
        return {}
    mark = mark_in(terms, attempt.exercise)
    shown = shown_attempt(terms, mark, attempt, request.time)
    notices = [notice.text for notice in shown.notices]
    step = sending.next_step_of(shown)
    return {"result": in_own_points(shown.result, mark), "notices": notices, "next": as_advice(step)}


ROUTES = [
    route("healthz", health, ANYONE, "GET HEAD"),
    route("api/attempts/<uuid:id>", attempt, SIGNED_IN, api=True),
    route("api/<assignment>/<exercise>/check", check, SIGNED_IN, "POST", api=True),
    route("api/<assignment>/<exercise>/hand-in", hand_in, SIGNED_IN, "POST", api=True),
]
