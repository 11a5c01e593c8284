"""Read the list of a class: a plain CSV file, or a platform's own worksheet or gradebook."""

from pathlib import Path

from msgspec import Struct

from grader.errors import UserError
from grader.formats.table import Table, read_table
from grader.submissions.lms import PLATFORMS
from grader.submissions.names import distinct_ids
from grader.submissions.roster.joining import match_people
from grader.submissions.roster.people import PERSON_HEADINGS, Person, PersonColumns, RosterMatch
from grader.submissions.submission import LmsName, Submission


class Roster(Struct):
    """The people of a class, and the table they came from."""

    lms: LmsName  # empty for a plain roster
    table: Table
    people: list[Person]


def read_roster(path: Path) -> Roster:
    """Read a roster of any kind, as a spreadsheet saves it."""
    known = {*PERSON_HEADINGS, *(heading for lms in PLATFORMS.values() for heading in lms.id_headings)}
    table = read_table(path, lambda keys: not known.isdisjoint(keys), "a column named id, name or email")
    lms, rows = _read_rows(table)
    people = _without_repeats(rows)
    if not people:
        raise UserError(f"{path} lists no students.")
    for person, unique in zip(people, distinct_ids(person.id for person in people), strict=True):
        person.id = unique
    return Roster(lms, table, people)


def match_roster(roster: Roster, submissions: list[Submission]) -> RosterMatch:
    """Say whose work each submission is, and who handed in nothing. The submissions get what only the roster tells."""
    matching = match_people(roster.people, submissions, roster.lms)
    for submission in submissions:
        if submission.lms:
            PLATFORMS[submission.lms].annotate(submission, matching)
    return matching


def _read_rows(table: Table) -> tuple[LmsName, list[Person]]:
    for lms in PLATFORMS.values():
        if (people := lms.read_roster(table)) is not None:
            return lms.name, people
    return "", [person for person in map(PersonColumns(table).person, table.rows) if person.id]


def _without_repeats(rows: list[Person]) -> list[Person]:
    """Join rows that repeat an identifier and a name, as one person's do in two sections. A bare name may be two."""
    people: dict[object, Person] = {}
    for row in rows:
        is_identified = row.ids or row.lms_id or row.email
        first = people.setdefault((row.name, row.email, row.ids, row.lms_id) if is_identified else row, row)
        if first is not row:
            first.lines += row.lines
    return list(people.values())
