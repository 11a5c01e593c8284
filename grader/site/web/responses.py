"""Pages, JSON and refusals as HTTP responses."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import jinja2
import msgspec
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.utils.http import content_disposition_header

from grader.output.html import templates
from grader.site.coursework.refusals import NotSignedIn, Refused, TooOften, WhichFile
from grader.site.web import assets, framing
from grader.site.web.limits import RETRY_SECONDS
from grader.site.web.site import Request

WANTED_COOKIE = "wanted"  # the page to come back to after signing in
WANTED_SECONDS = 1800


class WrongMethod(Refused):
    """The route takes other methods."""

    status = 405

    def __init__(self, methods: Iterable[str]) -> None:
        self.allowed = ", ".join(methods)
        super().__init__(f"This address takes only {self.allowed} requests.")


def page(request: Request, template: str, status: int = 200, **values: object) -> HttpResponse:
    """Fill in a template of `templates/`. It may import the macros of `reports/`."""
    return HttpResponse(rendered(request, template, **values), status=status)


def rendered(request: Request, template: str, **values: object) -> str:
    """As `page`, but give the text."""
    common = {"course": request.site.course, "person": getattr(request, "person", None), "now": request.time}
    common["contests"] = request.site.running.contests
    browser = {"csrf_token": get_token(request), "in_frame": framing.is_in_frame(request), "method": request.method}
    return _environment().get_template(template).render(common | browser | values)


def sign_in_page(request: Request, status: int = 200, **values: object) -> HttpResponse:
    """Ask for the personal link. In a frame, whose owner is not known, only say how to come back."""
    return page(request, "lti/signed_out.html" if framing.may_be_framed(request) else "sign_in.html", status, **values)


def json(value: object, status: int = 200) -> HttpResponse:
    """Answer with JSON."""
    return HttpResponse(msgspec.json.encode(value), "application/json", status)


def attachment(name: str, content: bytes, media_type: str) -> HttpResponse:
    """Answer with a file for the browser to save."""
    return HttpResponse(content, media_type, headers={"Content-Disposition": content_disposition_header(True, name)})


def wants_page(request: Request) -> bool:
    """Whether a browser will show the answer, which a script or the API's client would not."""
    return "text/html" in request.META.get("HTTP_ACCEPT", "") and not request.path.startswith("/api/")


def refusal(request: Request, refused: Refused) -> HttpResponse:
    """Say why not: as a page to a browser that wants one, and else as JSON."""
    if not wants_page(request):
        choices = {"choices": refused.choices} if isinstance(refused, WhichFile) else {}
        response = json({"error": str(refused), **choices}, refused.status)
    elif isinstance(refused, NotSignedIn):
        response = _sign_in_first(request)
    else:
        response = page(request, "refusal.html", refused.status, message=str(refused), code=refused.status)
    if isinstance(refused, TooOften):
        response["Retry-After"] = RETRY_SECONDS
    elif isinstance(refused, WrongMethod):
        response["Allow"] = refused.allowed
    elif isinstance(refused, NotSignedIn) and request.path.startswith("/api/"):
        response["WWW-Authenticate"] = "Bearer"
    return response


def _sign_in_first(request: Request) -> HttpResponse:
    """Ask for the link, and remember the page. It takes a cookie, since the link is opened from a mail."""
    if request.method == "GET":
        wanted, problem = request.get_full_path(), ""
    else:
        referrer = request.META.get("HTTP_REFERER", "")
        wanted = referrer.removeprefix(request.site.url) if referrer.startswith(f"{request.site.url}/") else "/"
        problem = "Your session has ended, so what you sent was not saved."
    response = sign_in_page(request, NotSignedIn.status, problem=problem, comes_back=wanted != "/")
    response.set_cookie(
        WANTED_COOKIE, wanted, WANTED_SECONDS, secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response


@cache
def _environment() -> jinja2.Environment:
    reports = templates.environment()
    assert reports.loader is not None
    own = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = reports.overlay(loader=jinja2.ChoiceLoader([own, reports.loader]))
    environment.globals = {**reports.globals, "static": assets.address}
    return environment
