"""Read what nbgrader keeps in its database, or in the config of its early versions."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from grader.authoring.nbgrader.config import Config
from grader.formats.dates import nbgrader_time

_SQLITE = "sqlite:///"
_MOST_ROWS = 200_000
_EPOCH = datetime.fromtimestamp(0, UTC)  # SQLite has no spans of time, so they are kept as a time after this
_EXTENSIONS = """
    SELECT a.name, s.student_id, s.extension FROM submitted_assignment s JOIN assignment a ON a.id = s.assignment_id
    WHERE s.extension IS NOT NULL"""
_CELLS = """
    SELECT a.name, n.name, c.name, c.source FROM source_cell c
    JOIN notebook n ON n.id = c.notebook_id JOIN assignment a ON a.id = n.assignment_id"""


class Student(Struct):
    """A row of the roster."""

    name: str
    email: str


class Gradebook(Struct):
    """The dates and people of a course, and its cells as they were last released."""

    due: dict[str, datetime] = {}  # by assignment
    extensions: dict[str, dict[str, datetime]] = {}  # by assignment, then by student
    students: dict[str, Student] = {}  # by id
    cells: dict[tuple[str, str], dict[str, str]] = {}  # by assignment and notebook, then by id


def read_gradebook(root: Path, config: Config, notes: list[str]) -> Gradebook:
    """Read the gradebook, if there is one. What can't be read is added to `notes`."""
    book = Gradebook()
    for each in config.assignments:
        _add_due(book, str(each.get("name")), str(each.get("duedate") or ""), notes)
    for each in config.students:
        _add_student(book, *(str(each.get(key) or "") for key in ("id", "first_name", "last_name", "email")))
    path = root / config.database.removeprefix(_SQLITE)
    if not config.database.startswith(_SQLITE):
        notes.append("The gradebook, with its due dates and students: only SQLite is read.")
    elif path.is_file():
        try:
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
                _read(database, book, notes)
        except (sqlite3.Error, OverflowError) as error:
            notes.append(f"{path.name}, with its due dates and students: {error}.")
    return book


def _read(database: sqlite3.Connection, book: Gradebook, notes: list[str]) -> None:
    def rows(query: str) -> list[list[str]]:
        found = database.execute(f"{query} LIMIT {_MOST_ROWS}")
        return [["" if value is None else str(value) for value in row] for row in found]

    for assignment, due in rows("SELECT name, duedate FROM assignment"):
        _add_due(book, assignment, due, notes)
    for student in rows("SELECT id, first_name, last_name, email FROM student"):
        _add_student(book, *student)
    for assignment, student_id, span in rows(_EXTENSIONS):
        if (time := nbgrader_time(span)) and time > _EPOCH and assignment in book.due:
            book.extensions.setdefault(assignment, {})[student_id] = book.due[assignment] + (time - _EPOCH)
    for assignment, notebook, cell, text in rows(_CELLS):
        book.cells.setdefault((assignment, notebook), {})[cell] = text
    if rows("SELECT id FROM grade WHERE manual_score IS NOT NULL OR extra_credit IS NOT NULL"):
        notes.append("The marks, extra credit and comments that were given by hand in the gradebook.")


def _add_due(book: Gradebook, assignment: str, text: str, notes: list[str]) -> None:
    if due := nbgrader_time(text):
        book.due[assignment] = due
    elif text:
        notes.append(f"The due date of {assignment}: `{text[:50]}` can't be read.")


def _add_student(book: Gradebook, student_id: str, first: str, last: str, email: str) -> None:
    if student_id:
        book.students[student_id] = Student(f"{first} {last}".strip(), email)
