"""Talk to a site's HTTP API with the standard library alone, since a handout has none of the site's."""

import http.client
import os
import re
import ssl
import time
import urllib.request
from urllib.parse import quote, urlsplit

import msgspec
from msgspec import Struct

from grader.addresses import is_loopback, site_address
from grader.errors import UserError
from grader.output.explanation import Advice
from grader.record import ExerciseResult
from grader.submissions.students import ARCHIVE
from grader.workspace.packing import Packed

TRIES = 4
TIMEOUT_SECONDS = 60
LONGEST_PAUSE_SECONDS = 60
_WORTH_ANOTHER_TRY = (429, 502, 503, 504)


class Reply(Struct):
    """What the site answered: an attempt, or why there is none."""

    id: str = ""
    result: ExerciseResult | None = None  # none while it is queued
    attempts_left: int | None = None
    is_late: bool = False
    notices: list[str] = []  # what becomes of its written answers and unverified proofs
    next: Advice | None = None
    error: str = ""
    choices: list[str] = []


class SiteClient:
    """One person's requests to one site. Raises `UserError` where no request at all can succeed."""

    def __init__(self, address: str, token: str) -> None:
        self.address = site_address(address)
        if not re.fullmatch(r"[\w.~+=-]+", token.strip(), re.ASCII):
            raise UserError("That is not a token. Give the token alone, and not your sign-in link.")
        self._headers = {"Authorization": f"Bearer {token.strip()}"}
        # With no other handlers, every status is returned, and no redirect takes the token elsewhere.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler())
        if not is_loopback(urlsplit(self.address).hostname or ""):
            self._opener.add_handler(urllib.request.ProxyHandler())

    def hand_in(self, assignment: str, exercise: str, packed: Packed, choices: list[str]) -> Reply:
        """Send files as work on one exercise. As JSON they keep their own paths, but only a zip can hold any bytes."""
        try:
            texts = {name: content.decode() for name, content in packed.files.items()}
            kind, body = "application/json", msgspec.json.encode({"files": texts, "choices": choices})
        except UnicodeError:
            kind, body = _form(packed.archive, choices)
        path = f"{quote(assignment, safe='')}/{quote(exercise, safe='')}/hand-in"
        return self._request(path, body, {"Content-Type": kind})

    def attempt(self, attempt_id: str) -> Reply:
        """Ask what has become of an attempt."""
        return self._request(f"attempts/{quote(attempt_id, safe='')}", None, {})

    def _request(self, path: str, body: bytes | None, headers: dict[str, str]) -> Reply:
        """Trying again is safe, since the same work never costs a second attempt."""
        request = urllib.request.Request(f"{self.address}/api/{path}", body, self._headers | headers)
        for tries_left in reversed(range(TRIES)):
            wanted_pause = ""
            try:
                with self._opener.open(request, timeout=TIMEOUT_SECONDS) as response:
                    if response.status not in _WORTH_ANOTHER_TRY or not tries_left:
                        return self._reply(response)
                    wanted_pause = response.headers.get("Retry-After", "")
            except (OSError, http.client.HTTPException) as error:
                cause = getattr(error, "reason", error)
                if not tries_left or isinstance(cause, ssl.SSLCertVerificationError):
                    raise UserError(f"Can't reach {self.address}: {cause}.") from None
            time.sleep(min(int(wanted_pause) if wanted_pause.isdecimal() else 1, LONGEST_PAUSE_SECONDS))
        raise AssertionError("the last try returns or raises")

    def _reply(self, response: http.client.HTTPResponse) -> Reply:
        if response.status == 401:
            raise UserError(f"{self.address} doesn't accept this token. Get a new one there, or from your teacher.")
        if response.status == 413:
            return Reply(error="Your files are larger than the site takes. Clear a notebook's outputs, and try again.")
        if response.status // 100 == 3:
            target = response.headers.get("Location", "")
            raise UserError(f"{self.address} redirects to {target!r}. If that is the site, give its address as --url.")
        try:
            reply = msgspec.json.decode(response.read(), type=Reply)
        except (msgspec.DecodeError, UnicodeError):
            reply = Reply()
        if not (reply.id if response.status in (200, 202) else reply.error):
            raise UserError(f"{self.address} is down, or is no Eigengrade site: it answers with {response.status}.")
        return reply


def _form(archive: bytes, choices: list[str]) -> tuple[str, bytes]:
    """The content type and the body of a form with a zip."""
    boundary = os.urandom(16).hex()
    fields = [
        (f'name="files"; filename="{ARCHIVE}"', archive),
        *(('name="choices"', each.encode()) for each in choices),
    ]
    parts = [
        f"--{boundary}\r\nContent-Disposition: form-data; {name}\r\n\r\n".encode() + value + b"\r\n"
        for name, value in fields
    ]
    return f"multipart/form-data; boundary={boundary}", b"".join([*parts, f"--{boundary}--\r\n".encode()])
