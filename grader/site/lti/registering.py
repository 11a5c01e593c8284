"""Make an LMS and the site known to each other: by a one-time link (dynamic registration), or by hand."""

import re
import secrets
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlsplit

import msgspec
from django.db.models import F
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import asdict

from grader.site.coursework import typed
from grader.site.coursework.accounts import in_turn
from grader.site.coursework.people import hashed
from grader.site.coursework.refusals import Conflict, Forbidden, NotFound, Refused
from grader.site.lti import courses, outgoing
from grader.site.lti.claims import Key, Url
from grader.site.lti.members import tidy
from grader.site.lti.models import Registration, RegistrationLink
from grader.site.lti.services import Scope
from grader.site.store.models import Person

LINK_LASTS = timedelta(days=7)
TRIES_A_LINK = 10  # each makes the site call an address of the holder's choice

_CANVAS_ISSUER = re.compile(r"https://canvas(\.beta|\.test)?\.instructure\.com")
_SPENT = "This link has been used, has expired or is incomplete. Ask the site's teacher for a new one."


@dataclass(frozen=True)
class Tool:
    """The site's addresses, as an LMS needs them."""

    url: str

    @property
    def login_url(self) -> str:
        """Where a launch begins."""
        return f"{self.url}/lti/login"

    @property
    def launch_url(self) -> str:
        """Where every launch ends, also one for deep linking."""
        return f"{self.url}/lti/launch"

    @property
    def keys_url(self) -> str:
        """Where the site's public keys are."""
        return f"{self.url}/lti/jwks"


class Details(Struct):
    """What the site needs to know of an LMS: the fields of `Registration`."""

    name: str
    issuer: str
    client_id: str
    authorization_url: str
    keys_url: str
    token_url: str
    token_audience: str


class _Configuration(Struct):
    issuer: Url
    authorization_endpoint: Url
    registration_endpoint: Url
    jwks_uri: Url
    token_endpoint: Url
    authorization_server: Url | None = None
    scopes_supported: list[str] | None = None


class _Registered(Struct):
    client_id: Key


def new_link(tool: Tool) -> str:
    """An address by which one LMS can register the site. It can't be read again afterwards."""
    secret, now = secrets.token_hex(20), timezone.now()
    RegistrationLink.objects.filter(expires__lt=now).delete()
    RegistrationLink.objects.create(hash=hashed(secret), expires=now + LINK_LASTS, tries_left=TRIES_A_LINK)
    return f"{tool.url}/lti/register/{secret}"


def by_link(tool: Tool, title: str, secret: str, configuration_url: str, token: str) -> Registration:
    """Register with the LMS that has opened a link. Only success spends the link."""
    link = RegistrationLink.objects.filter(hash=hashed(secret), expires__gt=timezone.now())
    usable = link.filter(tries_left__gt=0)
    if not (usable.exists() and usable.update(tries_left=F("tries_left") - 1)):  # a stranger takes no write lock
        raise Forbidden(_SPENT)
    if not re.fullmatch(r"[!-~]*", token):
        raise Refused("The LMS's registration token is malformed.")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    lms = outgoing.call("GET", configuration_url, headers).parsed(_Configuration)
    _require_own_issuer(lms.issuer, configuration_url)
    # Canvas names a bare host, which only its newer versions take as the audience. All take the token address.
    audience = lms.authorization_server if "://" in (lms.authorization_server or "") else None
    addresses = lms.authorization_endpoint, lms.jwks_uri, lms.token_endpoint, audience or ""
    details = _checked(Details("", lms.issuer, "not known yet", *addresses))
    body, headers = msgspec.json.encode(_description(tool, title, lms)), headers | {"Content-Type": "application/json"}
    details.client_id = outgoing.call("POST", lms.registration_endpoint, headers, body).parsed(_Registered).client_id
    with in_turn():
        deleted, _ = link.delete()
        if not deleted:
            raise Forbidden(_SPENT)
        known = Registration.objects.filter(issuer=details.issuer, client_id=details.client_id).first()
        if known and (known.keys_url, known.token_url) != (details.keys_url, details.token_url):
            # Or whoever holds a link could put in keys of their own, and sign in as anyone.
            raise Conflict("This LMS is registered already, with other addresses. A teacher can change them by hand.")
        return _store(details)


def by_hand(details: Details) -> Registration:
    """Register an LMS, or replace the addresses of the one with this issuer and client id."""
    with in_turn():
        return _store(_checked(details))


def remove(teacher: Person, registration_id: int) -> None:
    """Stop trusting an LMS. If it is registered again, its courses must be accepted again."""
    with in_turn():
        courses.withdraw(teacher, courses.accepted().filter(deployment__registration=registration_id))
        if not Registration.objects.filter(pk=registration_id).update(is_active=False):
            raise NotFound("There is no such LMS.")


def find(issuer: str, client_id: str) -> Registration:
    """The registration that a login names. It may leave out the client id, if the issuer has only one."""
    found = Registration.objects.filter(
        is_active=True, issuer=issuer, **({"client_id": client_id} if client_id else {})
    )
    if len(found) != 1:
        raise Forbidden("This LMS is not registered with the site. Tell your teacher.")
    return found.get()


def _require_own_issuer(issuer: str, configuration_url: str) -> None:
    """An LMS speaks only for its own host. Canvas is excused, since it has the one issuer wherever it runs."""
    if outgoing.origin_of(issuer) != outgoing.origin_of(configuration_url) and not _CANVAS_ISSUER.fullmatch(issuer):
        raise Refused("The LMS names an issuer on another host than its own. Register it by hand.")


def _checked(details: Details) -> Details:
    details = Details(**{name: value.strip() for name, value in asdict(details).items()})
    outgoing.origin_of(details.issuer, "The issuer")
    outgoing.origin_of(details.authorization_url, "The authentication address")
    outgoing.origin_of(details.keys_url, "The address of the public keys")
    outgoing.origin_of(details.token_url, "The access token address")
    if not typed.one_line(details.client_id, "The client id"):
        raise Refused("Give the client id.")
    details.token_audience = typed.one_line(details.token_audience, "The audience")
    details.name = tidy(details.name) or urlsplit(details.issuer).netloc
    return details


def _store(details: Details) -> Registration:
    values = asdict(details) | {"is_active": True}
    stored, _ = Registration.objects.update_or_create(values, issuer=details.issuer, client_id=details.client_id)
    return stored


def _description(tool: Tool, title: str, lms: _Configuration) -> dict[str, object]:
    """What the site asks of an LMS. Moodle ignores the placements, which are Canvas's."""
    picking = {"type": "LtiDeepLinkingRequest", "target_link_uri": tool.launch_url, "label": title}
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "client_name": title,
        "initiate_login_uri": tool.login_url,
        "redirect_uris": [tool.launch_url],
        "jwks_uri": tool.keys_url,
        "scope": " ".join(scope for scope in Scope if not lms.scopes_supported or scope in lms.scopes_supported),
        "https://purl.imsglobal.org/spec/lti-tool-configuration": {
            "domain": urlsplit(tool.url).netloc,
            "target_link_uri": tool.launch_url,
            "description": "Exercises that are graded by Eigengrade.",
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [{**picking, "placements": ["assignment_selection", "link_selection"]}],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }
