"""Read a CSV file as a spreadsheet saves it: any delimiter, titles above the header, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from grader.errors import UserError
from grader.text import decode_unicode, words

MAX_BYTES = 20_000_000
_DELIMITERS = "\t,;|"  # a tab first, so that a table of one column keeps its commas
_ROWS_ABOVE_HEADER = 30
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")  # or three decimals


class Row(Struct):
    """A row below the header, with as many cells as the header has."""

    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """A cell's text, without the apostrophe that stops a spreadsheet from reading it as a formula or number."""
        return "" if column is None else re.sub(r"^'(?=[-+=@\d])", "", self.cells[column].strip())


class Table(Struct):
    """A header and the rows below it that hold anything."""

    path: Path
    header: list[str]
    rows: list[Row]

    def columns(self, *names: str) -> list[int]:
        """Every column under one of these headings, in the order of `names`."""
        keys = [header_key(cell) for cell in self.header]
        return [index for name in names for index, key in enumerate(keys) if key == header_key(name)]

    def column(self, *names: str) -> int | None:
        """The column under the first of these headings that the table has."""
        for name in names:
            found = self.columns(name)
            if len(found) > 1:
                raise UserError(f"{self.path} has {len(found)} columns named `{name}`. Rename or delete all but one.")
            if found:
                return found[0]
        return None


def header_key(cell: str) -> str:
    """A heading without case, accents or punctuation."""
    return " ".join(words(cell))


def parse_number(text: str) -> float | None:
    """Read `7.5` or `7,5`. None if the text is not a finite number."""
    text = text.strip().replace("−", "-")
    return float(text.replace(",", ".")) if len(text) < 100 and _NUMBER.fullmatch(text) else None


def is_signed(text: str) -> bool:
    """Whether a number has a sign. Such a score may be meant as a change, and not as the new mark."""
    return text.strip().startswith(("+", "-", "−"))


def two_readings(text: str, most: float) -> str:
    """A complaint about a number such as `1,200` if it could also mean thousands, up to `most`; else ""."""
    text = text.strip()
    if _THOUSANDS.fullmatch(text) and (whole := int(re.sub("[.,]", "", text))) <= most:
        return f"{text} can be read in two ways. Write {whole} or {whole / 1000:.4f}."
    return ""


def read_text(path: Path) -> str:
    """The text of one of the teacher's lists."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Can't read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES // 10**6} MB, the limit for a list.")
    if data.startswith(_WORKBOOK_STARTS):
        raise UserError(f"{path} is a workbook or an archive, not text. Save it as `CSV UTF-8`.")
    text = decode_unicode(data)
    if text is None or "\0" in text:
        raise UserError(f"{path} is not in UTF-8, so its letters could be misread. Save it as `CSV UTF-8`.")
    return text


def read_table(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Table:
    """Read the table that starts at the first row whose keys satisfy `is_header`; `wanted` describes that row."""
    text = read_text(path)
    headers = {each: row for each in _DELIMITERS if (row := _find_header(text, each, is_header))}
    if not headers:
        raise UserError(f"{path} has no header row. It needs {wanted}.")
    delimiter = max(headers, key=lambda each: len(headers[each].cells))
    header = headers[delimiter]
    width = len(header.cells)
    rows = []
    try:
        for row in _rows(text, delimiter):
            if row.line <= header.line or row.cells == header.cells or not "".join(row.cells).strip():
                continue
            if "".join(row.cells[width:]).strip():
                raise UserError(
                    f"{path}, line {row.line}: there are more cells than headings. "
                    f"Put quotes around a cell that holds {delimiter!r}."
                )
            rows.append(Row(row.line, (row.cells + [""] * width)[:width]))
    except csv.Error as error:
        raise UserError(f"{path}, {error}") from None
    return Table(path, [cell.strip() for cell in header.cells], rows)


def _find_header(text: str, delimiter: str, is_header: Callable[[list[str]], bool]) -> Row | None:
    """The fullest row near the top that could be the header: a title may happen to be a heading too."""
    found = []
    try:
        for row in islice(_rows(text, delimiter), _ROWS_ABOVE_HEADER):
            if is_header([header_key(cell) for cell in row.cells]):
                found.append(row)
                if sum(map(bool, row.cells)) > 1:
                    return row
    except csv.Error:
        pass  # the wrong delimiter, or a fault further down that reading the rows will name
    return found[0] if found else None


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    end = "\0"  # only a quote that is never closed draws this last line into a cell
    reader = csv.reader(io.StringIO(f"{text}\n{end}"), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        if cells == [end]:
            return
        if cells and cells[-1].endswith(end):
            raise csv.Error(f"line {line}: a quote is opened and never closed.")
        yield Row(line, cells)
        line = reader.line_num + 1
