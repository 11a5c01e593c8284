"""Fill in Canvas's gradebook."""

from collections.abc import Iterable

from grader.errors import UserError
from grader.formats.table import Table
from grader.output.export.spreadsheet import csv_bytes
from grader.output.export.uploads import MarkedRoster, Uploads, read_maximum, scaled_mark
from grader.record import Record
from grader.submissions.lms.canvas import ASSIGNMENT_HEADING, points_row
from grader.text import listing, squash

GRADEBOOK_FILE = "canvas-gradebook.csv"


def canvas_uploads(roster: MarkedRoster) -> Uploads:
    """Make the file that Canvas's gradebook imports."""
    column = _assignment_column(roster.table, roster.title, roster.other_titles)
    return Uploads({GRADEBOOK_FILE: _gradebook(roster.table, roster.records, column)})


def _gradebook(table: Table, marked: dict[int, Record], column: int) -> bytes:
    """Write one assignment's column, and only the rows that get a mark: Canvas reads a blank as "delete this mark"."""
    points = points_row(table)
    if points is None:
        raise UserError(f"{table.path} has no `Points Possible` row. Export the gradebook from Canvas again.")
    out_of = read_maximum(table, points, column)
    names = ["Student"] if table.columns("student") else ["LastName", "FirstName"]
    headings = [*names, "ID", "Section"]
    identity = [table.column(heading) for heading in headings]
    rows = [[*headings, table.header[column]], [*map(points.cell, identity), points.cell(column)]]
    rows += [
        [*map(row.cell, identity), scaled_mark(marked[row.line], out_of, ".", takes_extra_credit=True)]
        for row in table.rows
        if row.line in marked and row.cell(column).upper() != "EX"
    ]
    return csv_bytes(rows, "utf-8")  # Canvas reads a byte order mark as a part of `LastName`, and refuses the header


def _assignment_column(table: Table, title: str, others: Iterable[str]) -> int:
    """Find the column with this title, or else the only assignment's."""
    titles = {
        index: found["title"].strip()
        for index, heading in enumerate(table.header)
        if (found := ASSIGNMENT_HEADING.fullmatch(heading))
    }
    named = [index for index, each in titles.items() if squash(each) == squash(title)]
    fitting = named or list(titles)
    if len(fitting) == 1 and not named and squash(titles[fitting[0]]) in map(squash, others):
        raise UserError(
            f"{table.path} has a column only for another assignment, {titles[fitting[0]]}. "
            f"Publish `{title}`, then export the gradebook again."
        )
    if len(fitting) == 1:
        return fitting[0]
    if not titles:
        raise UserError(f"{table.path} has no column such as `Lab 1 (555)`. Publish the assignment, then export again.")
    raise UserError(
        f"{table.path} has several assignments that could be `{title}`: {listing(table.header[i] for i in fitting)}. "
        "Delete the other assignments' columns, or give the assignment the same `title` in course.yaml."
    )
