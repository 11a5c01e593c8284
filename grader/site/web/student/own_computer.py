"""For those who work on their own computer: the handout, a notebook, and a token for `submit`."""

from concurrent.futures import wait

from django.http import HttpResponse, HttpResponseRedirect

from grader.site.coursework import handouts, people
from grader.site.coursework.refusals import NotFound
from grader.site.store.models import Token
from grader.site.web.responses import attachment, page
from grader.site.web.site import Request, own_terms
from grader.site.web.student.context import ExerciseContext
from grader.workspace.stubs import data_files, stub_files
from grader.workspace.trees import under, zipped

LOOK_AGAIN_SECONDS = 3
FINDING_SECONDS = 0.5  # enough for a handout that was made before a restart


def handout(request: Request, assignment: str) -> HttpResponse:
    """Offer the handout, or say that it is being made."""
    terms = own_terms(request, assignment)
    made = handouts.common_part(terms.course, terms.name)
    is_done = bool(wait([made], FINDING_SECONDS).done)
    if has_failed := is_done and made.exception() is not None:
        handouts.forget(terms.name)
    response = page(request, "student/handout.html", terms=terms, is_done=is_done, has_failed=has_failed)
    if not is_done:
        response["Refresh"] = LOOK_AGAIN_SECONDS
    return response


def handout_zip(request: Request, assignment: str) -> HttpResponse:
    """Download the handout, with the person's name in it."""
    terms = own_terms(request, assignment)
    made = handouts.common_part(terms.course, terms.name)
    if not wait([made], FINDING_SECONDS).done or made.exception():
        return HttpResponseRedirect(request.path.removesuffix("/zip"))
    content = handouts.personal_zip(made.result(), request.site.intake, terms, request.site.url)
    return attachment(f"{terms.name}.zip", content, "application/zip")


def notebook(context: ExerciseContext) -> HttpResponse:
    """Download an exercise's notebook: alone, or in a zip with its data files."""
    exercise = context.exercise
    if not exercise.notebook:
        raise NotFound("This exercise is no notebook.")
    if exercise.files:
        files = stub_files(exercise) | data_files(exercise)
        return attachment(f"{exercise.id}.zip", zipped(under(exercise.id, files)), "application/zip")
    path = exercise.stubs()[".py"]
    return attachment(path.name, path.read_bytes(), "application/x-ipynb+json")


def token(request: Request) -> HttpResponse:
    """Make a token and show it this once, or revoke all of the person's."""
    tokens, secret = people.valid_tokens().filter(person=request.person, kind=Token.Kind.API), ""
    if revokes := "revoke" in request.POST:
        tokens.update(revoked=request.time)
    elif request.method == "POST":
        secret = people.issue_token(request.person, Token.Kind.API)
    return page(request, "student/token.html", secret=secret, revoked=revokes, count=tokens.count())
