"""Add people to a site, and give each a sign-in link and a token. Earlier links and tokens keep working."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from grader.errors import UserError
from grader.formats.table import header_key
from grader.output.export.spreadsheet import csv_bytes
from grader.site.coursework import accounts
from grader.site.coursework.changes import Details
from grader.site.coursework.people import issue_token, sign_in_link
from grader.site.coursework.refusals import Refused
from grader.site.recognising import Entry, recognise
from grader.site.store.models import Person, Role, Token
from grader.submissions.roster.reading import Roster, read_roster
from grader.text import listing, words

MOST_PEOPLE = 5000  # in one roster, for which hand-ins wait
_MOST_PROBLEMS = 10
_ROLE_HEADINGS = ("role", "roles", "ruolo", "rol")
_ROLE_NAMES = {
    Role.STUDENT: ("student", "learner", "studente"),
    Role.ASSISTANT: ("assistant", "ta", "teaching assistant", "non editing teacher", "assistente", "asistent"),
    Role.TEACHER: ("teacher", "instructor", "docente", "profesor"),
}
_ROLES = {name: role for role, names in _ROLE_NAMES.items() for name in names}
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+")


class Invitation(NamedTuple):
    """One row of what `site invite` prints. One that `Invited.notes` explains has no link or token."""

    id: str
    name: str
    email: str
    role: str
    link: str = ""
    token: str = ""


@dataclass
class Invited:
    """What came of a roster."""

    invitations: list[Invitation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    added: int = 0
    changed: int = 0

    def csv(self, encoding: str = "utf-8") -> bytes:
        """The invitations, in a file that is safe to open in a spreadsheet."""
        return csv_bytes(map(list, [Invitation._fields, *self.invitations]), encoding)


def invite_roster(path: Path, url: str, author: Person | None = None) -> Invited:
    """Add or update everyone on a roster. After a `UserError`, nothing has changed."""
    entries, invited = _entries(read_roster(path)), Invited()
    try:
        with accounts.keeping_a_teacher():
            recognise(entries, list(accounts.everyone()))
            if problems := [f"{path}, line {each.row.lines[0]}: {each.conflict}" for each in entries if each.conflict]:
                more = [f"And {len(problems) - _MOST_PROBLEMS} more."] if len(problems) > _MOST_PROBLEMS else []
                raise UserError("\n".join([*problems[:_MOST_PROBLEMS], *more, "Nobody was added or changed."]))
            for entry in entries:
                _invite(entry, url, author, invited)
    except Refused as refused:
        raise UserError(f"{path}: {refused}") from None
    return invited


def invitation(person: Person, url: str) -> Invitation:
    """Give a person a new link and token."""
    link = sign_in_link(url, issue_token(person, Token.Kind.LINK))
    return Invitation(person.key, person.name, person.email, person.role, link, issue_token(person, Token.Kind.API))


def _entries(roster: Roster) -> list[Entry]:
    """Give each person of a roster their role, and note what is wrong with their row."""
    if len(roster.people) > MOST_PEOPLE:
        raise UserError(f"{roster.table.path} lists more than {MOST_PEOPLE:,} people, the limit for one roster.")
    column = roster.table.column(*_ROLE_HEADINGS)
    written = {row.line: row.cell(column) for row in roster.table.rows}
    entries = []
    for row in roster.people:
        if not words(f"{row.id} {row.name}"):  # such as a rule of dashes
            continue
        names = [written[line] for line in row.lines if written[line]]
        roles = {_ROLES.get(header_key(name)) for name in names}
        entries.append(entry := Entry(row, next(iter(roles), None)))
        if None in roles or len(roles) > 1:
            entry.conflict = f"the role must be one of student, assistant and teacher, not {listing(map(repr, names))}."
        elif _ROUNDED_NUMBER.fullmatch(row.id):
            entry.conflict = f"a spreadsheet has rounded the id to {row.id}. Format that column as text."
        try:
            _details(entry)
        except Refused as refused:
            entry.conflict = str(refused)
    return entries


def _details(entry: Entry) -> Details:
    return accounts.checked_details(entry.row.name or entry.row.id, entry.row.email, entry.role or Role.STUDENT)


def _invite(entry: Entry, url: str, author: Person | None, invited: Invited) -> None:
    person, listed = entry.person, _details(entry)
    if entry.namesakes:
        invited.invitations.append(Invitation("", listed.name, listed.email, entry.role or ""))
        invited.notes.append(
            f"Line {entry.row.lines[0]} got no link: only the name says that {listed.name} is someone on the site "
            f"({listing(f'id {each.key}' for each in entry.namesakes)}). If so, their link still works, and a row with "
            "that id gets a new one. If not, add them under Staff → People."
        )
        return
    if not person:
        person = Person.objects.create(key=entry.row.id, **asdict(listed))
        invited.added += 1
    elif not person.is_active:
        invited.invitations.append(Invitation(person.key, person.name, person.email, person.role))
        invited.notes.append(
            f"Line {entry.row.lines[0]} got no link: {person.name} was removed. Staff → People can bring them back."
        )
        return
    elif (details := _updated(accounts.details_of(person), entry, listed)) != accounts.details_of(person):
        if details.role != person.role:
            invited.notes.append(f"The role of {person.name} has changed from {person.role} to {details.role}.")
        accounts.change(author, "A roster said so.", person, details)
        invited.changed += 1
    invited.invitations.append(invitation(person, url))


def _updated(present: Details, entry: Entry, listed: Details) -> Details:
    """What a row leaves out stays as it is, and so does a name whose letters a spreadsheet has made `?`."""
    is_named = entry.row.name and "?" not in listed.name and not entry.has_only_a_name
    name = listed.name if is_named else present.name
    return replace(present, name=name, email=listed.email or present.email, role=entry.role or present.role)
