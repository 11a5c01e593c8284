"""The files that take marks to Moodle and Canvas.

They hold only what this run has decided. Anything else in the teacher's list is as old as its download, and would
overwrite what has been entered since.
"""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from grader.errors import UserError
from grader.formats.table import Row, Table, header_key, parse_number
from grader.output.export.moodle_comments import as_html, is_ours, is_up_to_date, remarks_of
from grader.record import Record, rounded
from grader.submissions.names import listing, squash
from grader.submissions.roster.reading import CANVAS_ASSIGNMENT, COMMENTS, GRADE, MAXIMUM, Matching, Roster, points_row

MOODLE_FILE = "moodle-worksheet.csv"
CANVAS_FILE = "canvas-gradebook.csv"
MOODLE_COMMENTS_FILE = "moodle-comments.csv"
_NEWER_IN_MOODLE = (
    "Moodle skips a student whose mark or feedback has changed since the worksheet was downloaded, even by your own "
    'upload. To regrade, tick "Allow updating records that have been modified more recently" for '
    f"{MOODLE_FILE}, which then replaces their marks."
)


class Uploads(Struct):
    """Files by name, in the order in which to upload them, and what the teacher needs to know about them."""

    files: dict[str, bytes] = {}
    advice: list[str] = []


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name or a comment as a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula and cell != "-" and parse_number(cell) is None else cell


def gradebook_uploads(
    roster: Roster, matching: Matching, records: Sequence[Record], title: str = "", others: Iterable[str] = ()
) -> Uploads:
    """What takes these marks to the platform that the roster came from. Nothing for a plain roster.

    `title` chooses Canvas's column, and `others` are the names of the course's other assignments.
    """
    marked = _records_by_line(matching, [record for record in records if not record.held])
    if roster.kind == "moodle":
        return _moodle_uploads(roster.table, marked)
    if roster.kind == "canvas":
        column = _canvas_column(roster.table, title, others)
        return Uploads({CANVAS_FILE: _canvas_gradebook(roster.table, marked, column)})
    return Uploads()


def _records_by_line(matching: Matching, records: Sequence[Record]) -> dict[int, Record]:
    # A submission that matched no row must not reach an absent student's through an equal id.
    owners = {person.id: [person] for person in matching.absent if person.id not in matching.flags}
    owners |= {submission_id: [person] for submission_id, person in matching.people.items()} | matching.teams
    return {line: record for record in records for person in owners.get(record.id, []) for line in person.lines}


def _moodle_uploads(table: Table, marked: dict[int, Record]) -> Uploads:
    """Comments have a file of their own, since Moodle replaces the comment of every row in a file with that column."""
    uploads = Uploads(advice=[_NEWER_IN_MOODLE])
    header, rows = _moodle_marks(table, marked)
    column = table.column(*COMMENTS)
    commented, left_alone = [], []
    for row in table.rows:
        if column is None or row.line not in marked:
            continue
        comment, remarks = row.cell(column), remarks_of(marked[row.line])
        if is_up_to_date(comment, remarks):
            continue
        if is_ours(comment, remarks):
            commented.append([*rows[row.line], as_html(remarks)])
        else:
            left_alone.append(marked[row.line].id)
    if column is not None and commented:
        uploads.files[MOODLE_COMMENTS_FILE] = _moodle_csv([[*header, table.header[column]], *commented])
        uploads.advice.append(
            f"Upload {MOODLE_COMMENTS_FILE} first, also as a grading worksheet. "
            "Tick that option for it only if the worksheet is new, or it replaces comments that you have typed since."
        )
    if left_alone:
        uploads.advice.append(
            "These comments in Moodle have other text in them, so they are left as they are, though an override or "
            f"a late penalty has changed: {listing(left_alone)}."
        )
    uploads.files[MOODLE_FILE] = _moodle_csv([header, *rows.values()])
    return uploads


def _moodle_marks(table: Table, marked: dict[int, Record]) -> tuple[list[str], dict[int, list[str]]]:
    """The worksheet's header and its rows by line, without comments. Moodle skips a blank mark."""
    grade, maximum, comments = table.columns(*GRADE)[0], table.column(*MAXIMUM), table.column(*COMMENTS)
    columns = [column for column in range(len(table.header)) if column != comments]
    # Moodle reads numbers in the language of the headings, whatever the spreadsheet made of them.
    decimal_mark = "." if header_key(table.header[grade]) == "grade" else ","
    # Saved in a Windows code page, the Romanian heading loses the accent that Moodle insists on.
    header = ["Notă" if header_key(table.header[column]) == "nota" else table.header[column] for column in columns]
    rows = {}
    for row in table.rows:
        out_of = _maximum(table, row, maximum)
        mark = _scaled(marked[row.line], out_of, decimal_mark) if row.line in marked else ""
        rows[row.line] = [mark if column == grade else row.cells[column] for column in columns]
    return header, rows


def _moodle_csv(rows: list[list[str]]) -> bytes:
    """Moodle takes a backslash before a quote for an escape, and refuses the file. One student's text can have one."""
    return _csv(([cell.replace("\\", "&#92;") for cell in row] for row in rows), "utf-8-sig")


def _canvas_gradebook(table: Table, marked: dict[int, Record], column: int) -> bytes:
    """One assignment's column, and only the rows that get a mark: Canvas reads a blank as "delete this mark"."""
    points = points_row(table)
    if points is None:
        raise UserError(f"{table.path} has no `Points Possible` row. Export the gradebook from Canvas again.")
    out_of = _maximum(table, points, column)
    names = ["Student"] if table.columns("student") else ["LastName", "FirstName"]
    headings = [*names, "ID", "Section"]
    identity = [table.column(heading) for heading in headings]
    rows = [[*headings, table.header[column]], [*map(points.cell, identity), points.cell(column)]]
    rows += [
        [*map(row.cell, identity), _scaled(marked[row.line], out_of, ".")]
        for row in table.rows
        if row.line in marked and row.cell(column).upper() != "EX"
    ]
    return _csv(rows, "utf-8")  # Canvas reads a byte order mark as a part of `LastName`, and refuses the header


def _canvas_column(table: Table, title: str, others: Iterable[str]) -> int:
    titles = {
        index: found[1].strip()
        for index, heading in enumerate(table.header)
        if (found := CANVAS_ASSIGNMENT.fullmatch(heading))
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


def _maximum(table: Table, row: Row, column: int | None) -> float:
    cell = row.cell(column)
    # With both marks, as in 1,000.00, the first only groups the thousands.
    maximum = parse_number(re.sub(r"[.,\s](?=\d{3}[.,])", "", cell))
    if maximum is None or maximum <= 0:
        raise UserError(
            f"{table.path}, line {row.line}: the maximum grade is {f'`{cell}`' if cell else 'missing'}. "
            "Set the assignment to be graded in points, and download the file again."
        )
    return maximum


def _scaled(record: Record, maximum: float, decimal_mark: str) -> str:
    """Two decimals, within the range that the importers accept."""
    share = record.score / record.max_score if record.max_score else 0
    mark = min(max(rounded(share * maximum, 2), 0.0), maximum)
    return (f"{mark:.2f}" if mark == round(mark, 2) else str(mark)).replace(".", decimal_mark)


def _csv(rows: Iterable[list[str]], encoding: str) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode(encoding)
