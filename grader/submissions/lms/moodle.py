"""Read Moodle's download of submissions, and its grading worksheet as a roster."""

import html
import re
import unicodedata
from collections import Counter, defaultdict

from msgspec.structs import replace

from grader.errors import UserError
from grader.formats.dates import worksheet_time
from grader.formats.table import Row, Table, header_key
from grader.submissions.identity import surviving_words
from grader.submissions.lms.base import Download, Lms, StudentFiles
from grader.submissions.names import slug
from grader.submissions.roster.people import Person, PersonColumns, RosterMatch, require_columns
from grader.submissions.sources.entries import Entry
from grader.submissions.sources.files import look_inside
from grader.submissions.submission import Submission
from grader.text import listing, squash

# The shortest name that fits, because what follows the first such pattern is the student's to choose.
_ENTRY_NAME = re.compile(
    r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?", re.DOTALL
)

# The worksheet's headings in English, Italian and Romanian.
GRADE = ("grade", "valutazione", "nota")
MAXIMUM = ("maximum grade", "valutazione massima", "nota maxima")
COMMENTS = ("feedback comments", "commenti", "commenti di feedback", "comentarii de feedback")
_IDENTIFIER = ("identifier", "identificativo", "identificator")
_GROUP = ("group", "gruppo", "grup")
_DUE = ("due date", "termine consegne", "termen de predare")
_STATUS = ("status", "stato")  # the only date in it is that of an extension
_SUBMITTED = ("last modified submission", "ultima modifica consegna", "ultima modificare a raspunsului")

_DRAFT = ("draft", "bozza")  # how the status of work that was never submitted starts
_BLIND = ("participant", "partecipante")  # in place of a name, under blind marking
_PARTICIPANT = re.compile(r"[^\W\d]+\s*(?P<number>\d+)")
_RENAME = "Give the teams different names in Moodle, and download the work and the worksheet again."


class Moodle(Lms):
    """Moodle, whose download has a folder or a prefix such as `Ana Pop_123_assignsubmission_file` for each student."""

    name = "moodle"
    id_headings = _IDENTIFIER

    def split_download(self, entries: list[Entry]) -> Download | None:
        students: dict[tuple[str, str], StudentFiles] = {}
        others = []
        for entry in entries:
            found = _ENTRY_NAME.fullmatch(entry.name) if "assignsubmission" in entry.name else None
            if not found:
                others.append(entry)
                continue
            name, number = found["name"], found["id"] or ""
            if (name, number) not in students:
                students[name, number] = StudentFiles(_submission(name, number), [])
            student = students[name, number]
            if entry.children and not found["file"]:
                student.entries += look_inside(entry) or [entry]
                if found["plugin"] == "file" and number and "_" not in name:
                    student.submission.lms_folder = entry.name
            else:
                student.entries.append(replace(entry, name=found["file"] or entry.name))
        return Download(list(students.values()), others) if students else None

    def read_roster(self, table: Table) -> list[Person] | None:
        if not (table.columns(*_SUBMITTED) or (table.columns(*_IDENTIFIER) and table.columns(*GRADE, *MAXIMUM))):
            return None
        require_columns(table, "Moodle worksheet", {"Identifier": _IDENTIFIER, "Grade": GRADE})
        columns, identifier, group = PersonColumns(table), table.column(*_IDENTIFIER), table.column(*_GROUP)
        status, submitted, due = table.column(*_STATUS), table.column(*_SUBMITTED), table.columns(*_STATUS, *_DUE)
        return [
            replace(
                columns.person(row, _participant_number(table, row, identifier)),
                group=row.cell(group),
                is_draft=header_key(row.cell(status)).startswith(_DRAFT),
                handed_in=worksheet_time(row.cell(submitted)),
                due=max(filter(None, (worksheet_time(row.cell(column)) for column in due)), default=None),
            )
            for row in table.rows
        ]

    def match_teams(self, submissions: list[Submission], people: list[Person], matching: RosterMatch) -> set[Person]:
        members: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            if person.group:
                members[person.group].append(person)
        fitting = _fitting_teams(submissions, list(members))
        claims = Counter(team for teams in fitting.values() for team in teams)
        for student, teams in fitting.items():
            if len(teams) > 1:
                matching.flags[student] = f"Could be any of the teams {listing(teams)}. {_RENAME}"
            elif claims[teams[0]] > 1:
                matching.flags[student] = f"The team {teams[0]} fits several submissions. {_RENAME}"
            else:
                matching.teams[student] = members[teams[0]]
        return {person for team in claims for person in members[team]}

    def could_be(self, submission: Submission, person: Person) -> bool:
        """Compare the names. Moodle numbers teams and participants separately, so an equal number proves nothing."""
        folder = squash(submission.name)
        if person.group:  # older versions have a folder for each member, which ends in the member's name
            return folder.endswith(_BLIND) or bool(person.name and folder.endswith(squash(person.name)))
        is_blind = not person.name or folder.startswith(_BLIND)
        return is_blind or not surviving_words(submission.name).isdisjoint(surviving_words(person.name))

    def annotate(self, submission: Submission, matching: RosterMatch) -> None:
        """Give a team its own name back (the folder has `Ramp;D` for `R&D`), and hold a draft for the teacher."""
        members = matching.teams.get(submission.id)
        if members and _as_in_folder(members[0].group) == _as_in_folder(submission.name):
            submission.name = members[0].group
        if any(person.is_draft for person in matching.authors(submission.id)):
            submission.hold("draft", "Moodle has this work as a draft, which was never submitted.")
            submission.flag(
                "draft", "To count this draft, delete the words before the first dash of its Status in the worksheet."
            )


def _submission(name: str, number: str) -> Submission:
    # Every version of the importer takes the name that ends in an underscore.
    folder = f"{name.replace('_', ' ')}_{number}_assignsubmission_file_" if number else ""
    return Submission(slug(name[:100], number), name, lms="moodle", lms_id=number, lms_folder=folder)


def _participant_number(table: Table, row: Row, column: int | None) -> str:
    cell = row.cell(column)
    if found := _PARTICIPANT.fullmatch(cell):
        return found["number"]
    raise UserError(
        f"{table.path}, line {row.line}: `{cell}` is not a Moodle identifier such as `Participant 123`. "
        "Delete the row, or download the worksheet again."
    )


def _fitting_teams(submissions: list[Submission], teams: list[str]) -> dict[str, list[str]]:
    """Find, by id, the teams that a folder may be named after. `1.12` and `11.2` are two, and so are `C` and `C++`."""
    exact: dict[str, list[str]] = defaultdict(list)
    for team in teams:
        exact[_as_in_folder(team)].append(team)
    folders = {each.id: _as_in_folder(each.name) for each in submissions}
    # A spreadsheet or an unzip program may have changed the case, accents or punctuation of the rest.
    loose: dict[str, list[str]] = defaultdict(list)
    for name in sorted(exact.keys() - folders.values()):
        loose[squash(name) or name] += exact[name]
    return {
        student: found for student, name in folders.items() if (found := exact.get(name) or loose.get(squash(name)))
    }


def _as_in_folder(team: str) -> str:
    """Write a team's name as Moodle does in the name of a folder."""
    name = re.sub(r"""[&"`|':\\/]""", "", html.escape(team, quote=False)).replace("_", " ")
    return " ".join(unicodedata.normalize("NFC", name).split())
