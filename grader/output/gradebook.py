"""The teacher's own Moodle worksheet or Canvas gradebook, filled in and ready to upload."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence

from grader.classroom.lateness import LATE_MESSAGE
from grader.classroom.marks import overrides_of
from grader.errors import UserError
from grader.intake.names import listing, squash
from grader.intake.roster import CANVAS_ASSIGNMENT, COMMENTS, GRADE, MAXIMUM, Matching, Roster, points_row
from grader.intake.table import Row, Table, header_key, parse_number
from grader.record import Record, rounded

MOODLE_FILE = "moodle-worksheet.csv"
CANVAS_FILE = "canvas-gradebook.csv"
_EARLIER_PENALTY = re.compile(f"(<br ?/?>)?{LATE_MESSAGE.pattern}")


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name or a comment as a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula and cell != "-" and parse_number(cell) is None else cell


def filled_gradebook(
    roster: Roster, matching: Matching, records: Sequence[Record], title: str = "", others: Iterable[str] = ()
) -> tuple[str, bytes] | None:
    """The name and content of the file to upload; None for a plain roster.

    `title` chooses Canvas's column, and `others` are the names of the course's other assignments.
    """
    by_line = _records_by_line(matching, records)
    if roster.kind == "moodle":
        return MOODLE_FILE, _moodle_worksheet(roster.table, by_line)
    if roster.kind == "canvas":
        return CANVAS_FILE, _canvas_gradebook(roster.table, by_line, _canvas_column(roster.table, title, others))
    return None


def _records_by_line(matching: Matching, records: Sequence[Record]) -> dict[int, Record]:
    # A submission that matched no row must not reach an absent student's through an equal id.
    owners = {person.id: [person] for person in matching.absent if person.id not in matching.flags}
    owners |= {submission_id: [person] for submission_id, person in matching.people.items()} | matching.teams
    return {line: record for record in records for person in owners.get(record.id, []) for line in person.lines}


def _moodle_worksheet(table: Table, by_line: dict[int, Record]) -> bytes:
    grade, maximum, comments = table.columns(*GRADE)[0], table.column(*MAXIMUM), table.column(*COMMENTS)
    # Moodle reads numbers in the language of the headings, whatever the spreadsheet made of them.
    decimal_mark = "." if header_key(table.header[grade]) == "grade" else ","
    # Saved in a Windows code page, the Romanian heading loses the accent that Moodle insists on.
    rows = [["Notă" if header_key(heading) == "nota" else heading for heading in table.header]]
    for row in table.rows:
        cells = list(row.cells)
        out_of = _maximum(table, row, maximum)
        if (earlier := parse_number(cells[grade])) is not None:
            cells[grade] = f"{earlier:.10g}".replace(".", decimal_mark)
        if record := by_line.get(row.line):
            cells[grade] = "" if record.held else _scaled(record, out_of, decimal_mark)
            if comments is not None and not record.held:
                cells[comments] = _with_comments(cells[comments], record)
        rows.append(cells)
    return _csv(rows)


def _canvas_gradebook(table: Table, by_line: dict[int, Record], column: int) -> bytes:
    points = points_row(table)
    if points is None:
        raise UserError(f"{table.path} has no `Points Possible` row. Export the gradebook from Canvas again.")
    if table.column("student", "lastname") != 0:
        raise UserError(f"{table.path}: Canvas needs the students' columns first, in the order in which it wrote them.")
    out_of = _maximum(table, points, column)
    rows = [table.header]
    for row in table.rows:
        cells = list(row.cells)
        record = by_line.get(row.line)
        if record and record.held:
            continue  # Canvas would read an emptied cell as "delete this mark"
        if record and row.cell(column).upper() != "EX":
            cells[column] = _scaled(record, out_of, ".")
        rows.append(cells)
    return _csv(rows)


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


def _with_comments(cell: str, record: Record) -> str:
    """Add the teacher's and the late policy's remarks to those already there. Moodle shows the cell as HTML."""
    cell = _EARLIER_PENALTY.sub("", cell)  # from an earlier upload; an extension may have lifted it since
    remarks = [each.comment for each in overrides_of(record).values()]
    if record.lateness and record.lateness.penalty:
        remarks.append(record.lateness.message)
    escaped = dict.fromkeys(html.escape(remark, quote=False) for remark in remarks)
    return "<br>".join(filter(None, [cell, *(remark for remark in escaped if remark not in cell)]))


def _csv(rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    # Both importers skip the byte order mark, and Excel needs it to show accents.
    return text.getvalue().encode("utf-8-sig")
