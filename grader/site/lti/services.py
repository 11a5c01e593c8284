"""Call an LMS's services, one request at a time, each with an access token for its scope.

Every token is for one scope, since Canvas refuses a request for several if one of them is not allowed.
"""

import secrets
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

import msgspec
from django.conf import settings
from django.utils import timezone

from grader.site.lti import keys
from grader.site.lti.members import tidy
from grader.site.lti.models import Registration
from grader.site.lti.outgoing import LmsFailure, Reply, call, origin_of

MOST_PAGES = 500
TOKEN_MARGIN = 0.9  # the share of its life for which a token is used
MOST_TOKEN_SECONDS = 3600
DENIAL_HOLDS = timedelta(minutes=10)
MOST_QUIET_SECONDS = 3600

T = TypeVar("T")


class Scope(StrEnum):
    """What a token allows."""

    COLUMNS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
    RESULTS = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
    SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
    ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

    @property
    def denial(self) -> str:
        """What it means that an LMS doesn't grant this."""
        return "The LMS doesn't allow this site to " + _DENIALS[self]


_DENIALS = {
    Scope.SCORE: "send marks.",
    Scope.RESULTS: "read grades back, so a new mark replaces a grade that was edited there.",
    Scope.COLUMNS: "find or add gradebook columns.",
    Scope.ROSTER: "read the roster, so people appear only once they open the site.",
}


class Denied(LmsFailure):
    """The LMS grants no token for a scope."""


class Declined(LmsFailure):
    """The LMS is there, and answered one request with an error."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply
        super().__init__(_complaint(reply))


@dataclass
class _Token:
    secret: str  # empty if it was denied
    expires: datetime


class _Grant(msgspec.Struct):
    access_token: str
    expires_in: int | float | str = MOST_TOKEN_SECONDS
    scope: str | None = None  # absent if all that was asked for is granted


_in_turn = threading.Lock()
_tokens: dict[tuple[int, Scope], _Token] = {}
_quiet_until: dict[int, datetime] = {}  # by registration, after it has asked for a pause


def get(registration: Registration, scope: Scope, url: str, media_type: str) -> Reply:
    """Read something. Raises `LmsFailure` unless the answer is a success."""
    return _request(registration, scope, "GET", url, {"Accept": media_type})


def post(registration: Registration, scope: Scope, url: str, media_type: str, value: object) -> Reply:
    """Send something as JSON. Raises `LmsFailure` unless the answer is a success."""
    return _request(registration, scope, "POST", url, {"Content-Type": media_type}, msgspec.json.encode(value))


def pages(registration: Registration, scope: Scope, url: str, media_type: str, shape: type[T]) -> Iterator[T]:
    """Read every page of a list."""
    seen: set[str] = set()
    while True:
        seen.add(url)
        reply = get(registration, scope, url, media_type)
        yield reply.parsed(shape)
        if not reply.next_url:
            return
        if reply.next_url in seen or len(seen) >= MOST_PAGES:
            raise LmsFailure("The LMS's list has no last page.")
        if origin_of(reply.next_url) != origin_of(url):  # which would be given the token
            raise LmsFailure("The LMS's list goes on at another server.")
        url = reply.next_url


def below(url: str, name: str, **query: str) -> str:
    """The address of a part of a resource. It keeps the query, in which Moodle names the tool."""
    parts = urlsplit(url)
    joined = "&".join(filter(None, [parts.query, urlencode(query)]))
    return parts._replace(path=f"{parts.path.rstrip('/')}/{name}", query=joined).geturl()


def denied(registration: Registration) -> list[Scope]:
    """The scopes that the LMS refused when it was last asked."""
    return [scope for scope in Scope if scope in registration.denied_scopes.split()]


def ask_again(registration: Registration) -> None:
    """Forget what was denied, since the LMS's administrator may have allowed it since."""
    for scope in denied(registration):
        _tokens.pop((registration.pk, scope), None)


def _request(
    registration: Registration,
    scope: Scope,
    method: str,
    url: str,
    headers: Mapping[str, str],
    body: bytes | None = None,
) -> Reply:
    def send() -> Reply:
        authorized = {**headers, "Authorization": f"Bearer {_token(registration, scope)}"}
        return _unless_throttled(registration, call(method, url, authorized, body))

    # Or a copy that was restored to try something out would write into the real gradebook.
    if registration.opened_copy != settings.SITE_COPY:
        raise LmsFailure("This site was restored or has a new address, and waits until someone opens it from the LMS.")
    with _in_turn:
        if (quiet := _quiet_until.get(registration.pk)) and timezone.now() < quiet:
            raise LmsFailure("The LMS has asked the site to slow down.")
        if (reply := send()).status == HTTPStatus.UNAUTHORIZED:  # a token can be revoked before it expires
            _tokens.pop((registration.pk, scope), None)
            reply = send()
    if reply.status == HTTPStatus.UNAUTHORIZED or reply.status > HTTPStatus.INTERNAL_SERVER_ERROR:
        raise LmsFailure(_complaint(reply))
    if not HTTPStatus.OK <= reply.status < HTTPStatus.MULTIPLE_CHOICES:
        raise Declined(reply)
    return reply


def _unless_throttled(registration: Registration, reply: Reply) -> Reply:
    is_older_canvas = reply.status == HTTPStatus.FORBIDDEN and b"Rate Limit Exceeded" in reply.body
    if reply.status != HTTPStatus.TOO_MANY_REQUESTS and not is_older_canvas:
        return reply
    seconds = _seconds(reply.headers.get("Retry-After", ""), 1, MOST_QUIET_SECONDS)
    _quiet_until[registration.pk] = timezone.now() + timedelta(seconds=seconds)
    raise LmsFailure("The LMS has asked the site to slow down.")


def _token(registration: Registration, scope: Scope) -> str:
    token = _tokens.get((registration.pk, scope))
    if not token or token.expires <= timezone.now():
        token = _tokens[registration.pk, scope] = _new_token(registration, scope)
        registration.refresh_from_db(fields=["denied_scopes"])
        refused = {*denied(registration), scope} - ({scope} if token.secret else set())
        Registration.objects.filter(pk=registration.pk).update(denied_scopes=" ".join(sorted(refused)))
    if not token.secret:
        raise Denied(scope.denial)
    return token.secret


def _new_token(registration: Registration, scope: Scope) -> _Token:
    client, audience = registration.client_id, registration.token_audience or registration.token_url
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": keys.sign({"iss": client, "sub": client, "aud": audience, "jti": secrets.token_hex(16)}),
        "scope": scope,
    }
    headers, now = {"Content-Type": "application/x-www-form-urlencoded"}, timezone.now()
    reply = _unless_throttled(registration, call("POST", registration.token_url, headers, urlencode(form).encode()))
    if _error_of(reply).get("error") == "invalid_scope":
        return _Token("", now + DENIAL_HOLDS)
    if reply.status >= HTTPStatus.BAD_REQUEST:
        raise LmsFailure(f"The site got no access token. {_complaint(reply)}")
    grant = reply.parsed(_Grant)
    if grant.scope is not None and scope not in grant.scope.split():
        return _Token("", now + DENIAL_HOLDS)
    life = _seconds(str(grant.expires_in).partition(".")[0], MOST_TOKEN_SECONDS, MOST_TOKEN_SECONDS)
    return _Token(grant.access_token, now + timedelta(seconds=TOKEN_MARGIN * life))


def _seconds(written: str, default: int, most: int) -> float:
    return min(float(written), most) if written.isdecimal() else default


def _complaint(reply: Reply) -> str:
    """An error in the LMS's own words, from wherever Canvas, Moodle or OAuth puts them."""
    error = _error_of(reply)
    if isinstance(nested := error.get("errors"), dict):
        error = nested
    said = (error.get(name) for name in ("message", "reason", "error_description", "error"))
    words = next((each for each in said if isinstance(each, str)), "")
    words = tidy(words.partition("{")[0]).rstrip(".")  # Moodle goes on to repeat the request
    return f"The LMS answered with status {reply.status}{': ' if words else ''}{words}."


def _error_of(reply: Reply) -> dict[str, Any]:
    try:
        return msgspec.json.decode(reply.body, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return {}
