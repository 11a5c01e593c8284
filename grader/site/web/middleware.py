"""What happens around every view: its headers, and the answer to whatever goes wrong. None shows a traceback."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from django.db import DatabaseError, DataError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from grader.site.coursework.refusals import Forbidden, NotFound, Refused
from grader.site.web import framing, limits
from grader.site.web.access import Guarded, session_person
from grader.site.web.responses import refusal, wants_page
from grader.site.web.site import ENVIRON_KEY, RECEIVED_KEY, Request

_SOURCES = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; connect-src 'self'"
)

log = logging.getLogger(__name__)


class _Fault(Refused):
    status = 500


class _NotStored(Refused):
    status = 503


class SiteMiddleware:
    """Gives a request its site and time, keeps unguarded views closed, and makes answers of refusals."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, plain: HttpRequest) -> HttpResponse:
        request = cast(Request, plain)
        request.site, request.time = request.META[ENVIRON_KEY], request.META[RECEIVED_KEY]
        try:
            limits.check_size(request)
        except Refused as refused:
            response = _refusal_before_the_view(request, refused)
        else:
            response = self._respond(request)
        response.setdefault("Content-Security-Policy", policy(request))
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: Request, view: object, *_: object) -> HttpResponse | None:
        """Refuse a view that was added without `route`."""
        return None if isinstance(view, Guarded) else refusal(request, Forbidden("This page is closed."))

    def process_exception(self, request: Request, error: Exception) -> HttpResponse | None:
        """Answer a refusal, a value that PostgreSQL can't hold, or a database that can't be written."""
        if isinstance(error, DataError):
            error = Refused("This holds a value that can't be stored, such as a NUL character. Nothing was saved.")
        elif isinstance(error, OperationalError | InterfaceError):
            log.error("The database failed: %s", error)
            error = _NotStored(
                "The site can't store anything just now; its disk may be full. This was not saved or handed in, and "
                "no attempt was spent. Keep your work, tell your teacher, and try again."
            )
        return refusal(request, error) if isinstance(error, Refused) else None


def policy(request: Request, forms_to: str = "'self'") -> str:
    """The content security policy of an answer."""
    ancestors = framing.ancestors(request) if wants_page(request) else "'none'"
    return f"{_SOURCES}; form-action {forms_to}; base-uri 'none'; frame-ancestors {ancestors}"


def unreadable(request: Request, exception: Exception) -> HttpResponse:
    """Answer a request that Django won't parse, such as a broken form or one of too many parts."""
    return refusal(request, Refused("This request is malformed, or has too many fields or files."))


def not_found(request: Request, exception: Exception) -> HttpResponse:
    """Answer an address that has no route."""
    return _refusal_before_the_view(request, NotFound("There is nothing at this address."))


def csrf_failure(request: Request, reason: str = "") -> HttpResponse:
    """Answer a form that may have been sent by another site."""
    return _refusal_before_the_view(
        request,
        Forbidden(
            "This form has expired or came from another site, so nothing was done. Go back, reload the page and try "
            f"again. The site needs cookies, and its address is {request.site.url}."
        ),
    )


def fault(request: Request) -> HttpResponse:
    """Answer after an exception of ours, which Django logs."""
    return refusal(request, _Fault("The site has failed. Try again; if that doesn't help, tell your teacher."))


def _refusal_before_the_view(request: Request, refused: Refused) -> HttpResponse:
    """Refuse, on a page that still shows who is signed in."""
    with suppress(DatabaseError):
        if wants_page(request) and (person := session_person(request)):
            request.person = person
    return refusal(request, refused)
