"""Decide who a user of an LMS is on this site.

A wrong join gives one person another's work, and a missed one splits their work in two. So a user who resembles nobody
is someone new, and one who resembles a person is that person only if an id that users can't edit says so. Anyone else
is in doubt, and has no account until a teacher decides.
"""

from dataclasses import dataclass
from functools import lru_cache

from django.db.models import QuerySet

from grader.site.coursework import accounts
from grader.site.coursework.people import FIRST_TEACHER
from grader.site.coursework.refusals import Forbidden
from grader.site.lti.members import Member
from grader.site.lti.models import Account, LmsCourse, Registration
from grader.site.store.models import Person, Role
from grader.submissions.identity import id_key, identifier_key, person_key, same_address
from grader.submissions.names import distinct_ids, safe_id
from grader.text import words


class InDoubt(Forbidden):
    """A member may be someone who was invited."""

    def __init__(self) -> None:
        super().__init__("A teacher has to confirm who you are.")


@dataclass(frozen=True)
class _Clues:
    identifiers: frozenset[str]
    name: frozenset[str]

    def resemble(self, other: "_Clues") -> bool:
        """Whether they share an id or a mailbox, or have one name but for a middle name."""
        shorter, longer = sorted([self.name, other.name], key=len)
        has_name = shorter <= longer and len(shorter) >= min(2, len(longer)) > 0
        return has_name or not self.identifiers.isdisjoint(other.identifiers)


def person_for(course: LmsCourse, member: Member) -> Person:
    """The person for a member who has a role and no account yet. Call it within `accounts.in_turn`."""
    similar = lookalikes(member, list(unjoined(course.registration)))
    proven = [person for person in similar if _is_proven(course, member, person)]
    if similar and len(proven) != 1:
        raise InDoubt
    [person] = proven or [new_person(course, member)]
    Account.objects.create(registration=course.registration, sub=member.sub, person=person)
    return person


def unjoined(registration: Registration) -> QuerySet[Person]:
    """The people who are no user of an LMS yet. Those who were removed count, or they would come back as new."""
    return accounts.everyone().exclude(lms_accounts__registration=registration)


def lookalikes(member: Member, people: list[Person]) -> list[Person]:
    """Those whom a member may be. A student is never taken for staff, nor staff for a student."""
    own = _clues(member.name, member.email, member.sourced_id, member.username)
    return [
        person
        for person in people
        if (person.role == Role.STUDENT) == (member.role == Role.STUDENT)
        and own.resemble(_clues(person.name, person.email, "" if person.key == FIRST_TEACHER else person.key))
    ]


def has_name(member: Member, person: Person) -> bool:
    """Whether both have the same name, whatever its case, accents and word order."""
    return bool(words(member.name)) and person_key(member.name) == person_key(person.name)


def has_email(member: Member, person: Person) -> bool:
    """Whether both have the same address."""
    return same_address(member.email, person.email)


def new_person(course: LmsCourse, member: Member) -> Person:
    """Add a member to the site as someone new. Call it within `accounts.in_turn`."""
    assert member.role
    wanted = safe_id(_fixed_id(course, member) or member.email or f"lms-{member.sub}")
    *_, key = distinct_ids([*Person.objects.filter(key__istartswith=wanted).values_list("key", flat=True), wanted])
    return Person.objects.create(key=key, name=member.name or key, email=member.email, role=member.role)


def _is_proven(course: LmsCourse, member: Member, person: Person) -> bool:
    """The name or the address has to agree as well, since two lists may number their people differently."""
    fixed = _fixed_id(course, member)
    has_id = bool(fixed) and id_key(fixed) == id_key(person.key)
    return has_id and member.role == person.role and (has_name(member, person) or has_email(member, person))


def _fixed_id(course: LmsCourse, member: Member) -> str:
    """The id that only the institution sets. Moodle lets users edit their ID number, but not their username."""
    return member.username if course.product == "moodle" else member.sourced_id


@lru_cache(maxsize=16384)
def _clues(name: str, email: str, *ids: str) -> _Clues:
    mailboxes = (identifier_key(each.partition("@")[0]) for each in (email, *ids))
    return _Clues(frozenset(filter(None, mailboxes)), frozenset(words(name)))
