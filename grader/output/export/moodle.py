"""Fill in Moodle's grading worksheet. Its comments and feedback files have modules beside this one."""

from grader.formats.table import Table, header_key
from grader.output.export.moodle_comments import as_html, is_ours, is_up_to_date, remarks_of
from grader.output.export.spreadsheet import csv_bytes
from grader.output.export.uploads import MarkedRoster, Uploads, read_maximum, scaled_mark
from grader.record import Record
from grader.submissions.lms.moodle import COMMENTS, GRADE, MAXIMUM
from grader.text import listing

WORKSHEET_FILE = "moodle-worksheet.csv"
COMMENTS_FILE = "moodle-comments.csv"
_NEWER_IN_MOODLE = (
    "Moodle skips a student whose mark or feedback has changed since the worksheet was downloaded, even by your own "
    'upload. To regrade, tick "Allow updating records that have been modified more recently" for '
    f"{WORKSHEET_FILE}, which then replaces their marks."
)


def moodle_uploads(roster: MarkedRoster) -> Uploads:
    """Make the worksheet of marks, and another for the comments that change.

    Comments have a file of their own, since Moodle replaces the comment of every row in a file with that column.
    """
    table, marked = roster.table, roster.records
    uploads = Uploads(advice=[_NEWER_IN_MOODLE])
    header, rows = _marks(table, marked)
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
        uploads.files[COMMENTS_FILE] = _worksheet_csv([[*header, table.header[column]], *commented])
        uploads.advice.append(
            f"Upload {COMMENTS_FILE} first, also as a grading worksheet. "
            "Tick that option for it only if the worksheet is new, or it replaces comments that you have typed since."
        )
    if left_alone:
        uploads.advice.append(
            "These comments in Moodle have other text in them, so they are left as they are, though an override or "
            f"a late penalty has changed: {listing(left_alone)}."
        )
    if cut := [record.name or record.id for record in marked.values() if record.score > record.max_score]:
        uploads.advice.append(
            f"Moodle takes no mark above its maximum, so the extra credit of {listing(cut)} is left out."
        )
    uploads.files[WORKSHEET_FILE] = _worksheet_csv([header, *rows.values()])
    return uploads


def _marks(table: Table, marked: dict[int, Record]) -> tuple[list[str], dict[int, list[str]]]:
    """Fill in the worksheet's header and its rows by line, without comments. Moodle skips a blank mark."""
    grade, maximum, comments = table.columns(*GRADE)[0], table.column(*MAXIMUM), table.column(*COMMENTS)
    columns = [column for column in range(len(table.header)) if column != comments]
    # Moodle reads numbers in the language of the headings, whatever the spreadsheet made of them.
    decimal_mark = "." if header_key(table.header[grade]) == "grade" else ","
    # Saved in a Windows code page, the Romanian heading loses the accent that Moodle insists on.
    header = ["Notă" if header_key(table.header[column]) == "nota" else table.header[column] for column in columns]
    rows = {}
    for row in table.rows:
        out_of = read_maximum(table, row, maximum)
        mark = scaled_mark(marked[row.line], out_of, decimal_mark) if row.line in marked else ""
        rows[row.line] = [mark if column == grade else row.cells[column] for column in columns]
    return header, rows


def _worksheet_csv(rows: list[list[str]]) -> bytes:
    """Write a CSV file with no backslash: Moodle takes one before a quote for an escape, and refuses the file."""
    return csv_bytes(([cell.replace("\\", "&#92;") for cell in row] for row in rows), "utf-8-sig")
