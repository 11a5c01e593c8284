"""The people of the site: rosters, details, links and revoking."""

import base64
from functools import partial

from django.db import transaction
from django.http import HttpResponse

from grader.analysis.search import plain
from grader.digests import digest
from grader.site.coursework import accounts, people
from grader.site.coursework.changes import PEOPLE
from grader.site.coursework.refusals import Conflict, NotFound, Refused
from grader.site.inviting import Invitation, Invited, invitation, invite_roster
from grader.site.lti import memberships
from grader.site.store.models import Person, Token
from grader.site.web.access import SESSION_TOKEN
from grader.site.web.site import Request
from grader.site.web.staff import addresses, log
from grader.site.web.staff.forms import Mistake, chosen_file, entered, require_unchanged, saved, staff_page, submit


def find_person(person_id: int) -> Person:
    """The real person whom an address names."""
    if not (person := accounts.everyone().filter(pk=person_id).first()):
        raise NotFound("There is no such person.")
    return person


def everyone(request: Request, mistake: Mistake | None = None) -> HttpResponse:
    """The list of people."""
    listed = sorted(accounts.everyone(), key=lambda person: plain(person.name))
    with_link = set(people.valid_tokens().filter(kind=Token.Kind.LINK).values_list("person", flat=True))
    through_lms = set(memberships.current().values_list("account__person", flat=True))
    return staff_page(request, "people.html", mistake, people=listed, can_sign_in=with_link | through_lms)


def show(request: Request, person_id: int, mistake: Mistake | None = None) -> HttpResponse:
    """One person's details."""
    shown = find_person(person_id)
    return staff_page(
        request,
        "person.html",
        mistake,
        shown=shown,
        has_link=shown.tokens.filter(kind=Token.Kind.LINK, revoked=None).exists(),
        has_lms=memberships.current().filter(account__person=shown).exists(),
        seen=digest(accounts.details_of(shown)),
        entries=log.entries(request, assignment=PEOPLE, person=shown),
    )


def upload_roster(request: Request) -> HttpResponse:
    """Do what `site invite` does, and offer its file."""

    def invite() -> HttpResponse:
        with chosen_file(request, "roster") as path:
            invited = invite_roster(path, request.site.url, request.person)
        # The links are stored nowhere, so the page itself holds the file. Its mark tells Excel that it is UTF-8.
        return staff_page(request, "invited.html", invited=invited, file=_encoded(invited))

    return submit(request, "roster", invite, partial(everyone, request))


def add(request: Request) -> HttpResponse:
    """Add one person, and show their link."""

    def save() -> HttpResponse:
        details = accounts.checked_details(*(entered(request, name) for name in ("name", "email", "role")))
        with transaction.atomic():
            made = invitation(accounts.add(entered(request, "id"), details), request.site.url)
        return _show_link(request, made)

    return submit(request, "add", save, partial(everyone, request))


def change(request: Request, person_id: int) -> HttpResponse:
    """Change a person's name, email or role, or remove them."""

    def save() -> HttpResponse:
        typed = (entered(request, name) for name in ("name", "email", "role"))
        details = accounts.checked_details(*typed, is_active=entered(request, "state") != "removed")
        with accounts.keeping_a_teacher():
            person = find_person(person_id)
            require_unchanged(request, digest(accounts.details_of(person)))
            if details == accounts.details_of(person):
                raise Refused("Nothing was changed: these are the present details.")
            accounts.change(request.person, entered(request, "reason"), person, details)
        return saved(addresses.of_person(person))

    return submit(request, "details", save, partial(show, request, person_id))


def replace_link(request: Request, person_id: int) -> HttpResponse:
    """Give a person a new link and token in place of all earlier ones. Whoever asks stays signed in."""
    person = find_person(person_id)
    if not person.is_active:
        raise Conflict(f"{person.name} was removed, so no link would work. Bring them back first.")
    with transaction.atomic():
        people.lock(person)
        accounts.revoke(person)
        made = invitation(person, request.site.url)
        if person == request.person:
            request.session.cycle_key()
            request.session[SESSION_TOKEN] = person.tokens.get(kind=Token.Kind.LINK, revoked=None).pk
    return _show_link(request, made)


def revoke(request: Request, person_id: int) -> HttpResponse:
    """Shut a person out until they get a new link. They keep their marks."""
    person = find_person(person_id)
    if person == request.person:
        raise Conflict("That would shut you out. Make yourself a new link instead, which revokes the old ones.")
    accounts.revoke(person)
    return saved(addresses.of_person(person))


def _show_link(request: Request, made: Invitation) -> HttpResponse:
    return staff_page(request, "link.html", invitation=made)


def _encoded(invited: Invited) -> str:
    return base64.b64encode(invited.csv("utf-8-sig")).decode()
