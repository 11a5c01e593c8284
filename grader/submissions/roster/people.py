"""The people of a roster, and the columns that rosters of every kind have in common."""

from datetime import datetime

from msgspec import Struct

from grader.errors import UserError
from grader.formats.table import Row, Table
from grader.submissions.identity import without_decimals
from grader.submissions.names import slug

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
PERSON_HEADINGS = (*_IDS, *_FULL_NAME, *_NAME, *_LAST_NAME, *_EMAIL)


class Person(Struct, eq=False):
    """One student of a roster."""

    id: str  # unique in the roster, and safe as a file name
    name: str
    email: str = ""
    ids: tuple[str, ...] = ()  # every identifier on the row
    lms_id: str = ""
    group: str = ""  # the team, where the platform has teams
    is_draft: bool = False  # the platform has files that were never submitted
    handed_in: datetime | None = None  # naive: the wall clock of the platform's roster
    due: datetime | None = None  # likewise, where the roster shows an extension or an override
    lines: list[int] = []  # of the roster's file


class RosterMatch(Struct):
    """Whose work each submission is, according to a roster. The keys are submission ids."""

    people: dict[str, Person] = {}
    teams: dict[str, list[Person]] = {}  # the members, where a team handed in together
    absent: list[Person] = []
    flags: dict[str, str] = {}  # why a submission has no row

    def authors(self, student: str) -> list[Person]:
        """List the one person or the team's members who handed in the submission with this id."""
        return [self.people[student]] if student in self.people else self.teams.get(student, [])


class PersonColumns:
    """The columns in which a table has ids, names and addresses."""

    def __init__(self, table: Table) -> None:
        first, last = table.column(*_FIRST_NAME), table.column(*_LAST_NAME)
        if table.columns(*_FULL_NAME) or first is None or last is None:
            self._names = [table.column(*_FULL_NAME, *_NAME, *_LAST_NAME)]
        else:
            self._names = [first, last]
        self._email = table.column(*_EMAIL)
        self._ids = table.columns(*_IDS)

    def person(self, row: Row, lms_id: str = "") -> Person:
        """Read a row. The id is empty if the row names nobody."""
        name = " ".join(" ".join(row.cell(column) for column in self._names).split())
        ids = tuple(filter(None, (without_decimals(row.cell(column)) for column in self._ids)))
        email = row.cell(self._email)
        own_id = slug(name or "participant", lms_id) if lms_id else next(iter(ids), email or name)
        return Person(own_id, name, email, ids, lms_id, lines=[row.line])


def require_columns(table: Table, kind: str, columns: dict[str, tuple[str, ...]]) -> None:
    """Refuse a platform's roster that lacks a column. As a plain roster, it would give no times and no upload."""
    for heading, spellings in columns.items():
        if not table.columns(*spellings):
            raise UserError(
                f"{table.path} looks like a {kind}, but has no `{heading}` column, which the upload needs. "
                "Download it again, and keep that column."
            )
