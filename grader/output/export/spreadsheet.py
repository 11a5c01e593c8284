"""Write CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from grader.formats.table import parse_number


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name or a comment as a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula and cell != "-" and parse_number(cell) is None else cell


def csv_bytes(rows: Iterable[list[str]], encoding: str) -> bytes:
    """Write rows as a CSV file in which no cell is a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode(encoding, errors="replace")
