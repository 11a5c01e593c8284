"""The list of a class: a plain CSV file, a Moodle worksheet or a Canvas gradebook."""

import re
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.errors import UserError
from grader.formats.dates import worksheet_time
from grader.formats.table import Row, Table, header_key, read_table
from grader.submissions.names import distinct_ids, slug
from grader.submissions.roster.joining import (
    Matching,
    Person,
    flag_canvas_groups,
    hold_drafts,
    match_people,
    name_teams,
)
from grader.submissions.submission import Submission

__all__ = ["Matching", "Person", "Roster", "match_roster", "read_roster"]

Kind = Literal["plain", "moodle", "canvas"]

# Moodle's headings in English, Italian and Romanian.
IDENTIFIER = ("identifier", "identificativo", "identificator")
GRADE = ("grade", "valutazione", "nota")
MAXIMUM = ("maximum grade", "valutazione massima", "nota maxima")
COMMENTS = ("feedback comments", "commenti", "commenti di feedback", "comentarii de feedback")
_GROUP = ("group", "gruppo", "grup")
_DUE = ("due date", "termine consegne", "termen de predare")
_STATUS = ("status", "stato")  # the only date in it is that of an extension
_DRAFT = ("draft", "bozza")  # how the status of work that was never submitted starts
_SUBMITTED = ("last modified submission", "ultima modifica consegna", "ultima modificare a raspunsului")

_IDS = (
    *("id", "student id", "studentid", "sid", "student number", "id number", "matricola", "codice identificativo"),
    *("numar matricol", "sis user id", "sis login id", "username", "user name", "user id", "login", "github"),
    *("github username", "identifier"),
)
_FULL_NAME = ("full name", "fullname", "student name", "nome completo", "nome e cognome", "nume complet")
_NAME = ("name", "student", "nome", "studente", "nume", "nume si prenume", "cognome e nome")
_FIRST_NAME = ("first name", "firstname", "given name", "prenume", "nome", "name")
_LAST_NAME = ("last name", "lastname", "surname", "family name", "cognome", "nume")
_EMAIL = ("email", "e mail", "email address", "e mail address", "mail", "indirizzo email", "adresa de e mail")
_CANVAS_COLUMNS = {"Student": ("student", "lastname"), "ID": ("id",), "Section": ("section",)}
CANVAS_ASSIGNMENT = re.compile(r"(.*)\(\d+\)", re.DOTALL)
_PARTICIPANT = re.compile(r"[^\W\d]+\s*(\d+)")


class Roster(Struct):
    """The people of a class, and the table they came from."""

    kind: Kind
    table: Table
    people: list[Person]


def read_roster(path: Path) -> Roster:
    """Read a roster of any kind, as a spreadsheet saves it."""
    known = {*_IDS, *_FULL_NAME, *_NAME, *_LAST_NAME, *_EMAIL, *IDENTIFIER}
    table = read_table(path, lambda keys: not known.isdisjoint(keys), "a column named id, name or email")
    kind = _kind(table)
    people = _people(table, kind)
    if not people:
        raise UserError(f"{path} lists no students.")
    for person, unique in zip(people, distinct_ids(person.id for person in people), strict=True):
        person.id = unique
    return Roster(kind, table, people)


def match_roster(roster: Roster, submissions: list[Submission]) -> Matching:
    """Say whose work each submission is, and who handed in nothing. The submissions get what only the roster tells."""
    matching = match_people(roster.people, submissions, roster.kind)
    flag_canvas_groups(submissions, matching)
    name_teams(submissions, matching)
    hold_drafts(submissions, matching)
    return matching


def points_row(table: Table) -> Row | None:
    """The row of a Canvas gradebook that holds each assignment's maximum."""
    column = table.column(*_CANVAS_COLUMNS["Student"])
    return next((row for row in table.rows if header_key(row.cell(column)) == "points possible"), None)


def _kind(table: Table) -> Kind:
    """A platform's list that lacks a column is refused: as a plain roster, it would give no times and no upload."""
    if table.columns(*_SUBMITTED) or (table.columns(*IDENTIFIER) and table.columns(*GRADE, *MAXIMUM)):
        _require(table, "Moodle worksheet", {"Identifier": IDENTIFIER, "Grade": GRADE})
        return "moodle"
    has_assignment = any(map(CANVAS_ASSIGNMENT.fullmatch, table.header))
    has_its_columns = all(table.columns(*spellings) for spellings in _CANVAS_COLUMNS.values())
    is_from_canvas = has_its_columns or table.columns("sis user id", "sis login id")
    if (has_assignment and is_from_canvas) or (points_row(table) and (has_assignment or is_from_canvas)):
        _require(table, "Canvas gradebook", _CANVAS_COLUMNS)
        return "canvas"
    return "plain"


def _require(table: Table, kind: str, columns: dict[str, tuple[str, ...]]) -> None:
    for heading, spellings in columns.items():
        if not table.columns(*spellings):
            raise UserError(
                f"{table.path} looks like a {kind}, but has no `{heading}` column, which the upload needs. "
                "Download it again, and keep that column."
            )


def _people(table: Table, kind: Kind) -> list[Person]:
    names, email, group = _name_columns(table), table.column(*_EMAIL), table.column(*_GROUP)
    lms_column = {"moodle": table.column(*IDENTIFIER), "canvas": table.column("id"), "plain": None}[kind]
    id_columns, submitted = table.columns(*_IDS), table.column(*_SUBMITTED)
    due_columns = table.columns(*_STATUS, *_DUE) if kind == "moodle" else []
    status = table.column(*_STATUS) if kind == "moodle" else None
    people: dict[object, Person] = {}
    for row in table.rows:
        name = " ".join(" ".join(row.cell(column) for column in names).split())
        ids = tuple(filter(None, (_whole(row.cell(column)) for column in id_columns)))
        lms_id = _participant(table, row, lms_column) if kind == "moodle" else _whole(row.cell(lms_column))
        if not (lms_id if kind == "canvas" else lms_id or ids or name or row.cell(email)):
            continue
        person = Person(
            id=slug(name or "participant", lms_id) if lms_id else (*ids, row.cell(email) or name)[0],
            name=name,
            email=row.cell(email),
            ids=ids,
            lms_id=lms_id,
            group=row.cell(group) if kind == "moodle" else "",
            is_draft=header_key(row.cell(status)).startswith(_DRAFT),
            handed_in=worksheet_time(row.cell(submitted)) if kind == "moodle" else None,
            due=max(filter(None, (worksheet_time(row.cell(column)) for column in due_columns)), default=None),
        )
        # A row that repeats an identifier and a name is one person, listed in two sections. A bare name may be two.
        identity = (name, person.email, ids, lms_id) if ids or lms_id or person.email else row.line
        people.setdefault(identity, person).lines.append(row.line)
    return list(people.values())


def _name_columns(table: Table) -> list[int | None]:
    first, last = table.column(*_FIRST_NAME), table.column(*_LAST_NAME)
    if table.columns(*_FULL_NAME) or first is None or last is None:
        return [table.column(*_FULL_NAME, *_NAME, *_LAST_NAME)]
    return [first, last]


def _whole(identifier: str) -> str:
    """A spreadsheet may take an identifier for a number, and save it as `41.00`."""
    return re.sub(r"^(\d+)[.,]00?$", r"\1", identifier)


def _participant(table: Table, row: Row, column: int | None) -> str:
    cell = row.cell(column)
    if found := _PARTICIPANT.fullmatch(cell):
        return found[1]
    raise UserError(
        f"{table.path}, line {row.line}: `{cell}` is not a Moodle identifier such as `Participant 123`. "
        "Delete the row, or download the worksheet again."
    )
