"""A student's table, read as a spreadsheet saved it.

The data may be private, so every message names lines and columns and never what they hold.
"""

import csv
import io
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
from own_dataset_numbers import is_empty, looks_numeric, readings

from grader import expect

MOST_CHARACTERS = 2 * 1024 * 1024
FEWEST_FEATURES, MOST_FEATURES = 15, 300
MOST_COLUMNS = 1000
FEWEST_ROWS = 50
FEWEST_IN_CLASS = 10
MOST_NUMERIC_CLASSES = 20
TITLE_LINES = 100
MOSTLY = 0.9  # if this share of a column is numbers, the rest are slips and not text

_TARGET = re.compile(r"target|.*\(target\)", re.IGNORECASE | re.DOTALL)
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?", re.IGNORECASE)


class Table(NamedTuple):
    X: np.ndarray
    y: np.ndarray  # classes, numbered from 0
    summary: str  # how the file was read


@lru_cache(maxsize=1)
def read_table(text):
    """Read the file, or fail the check with the reason."""
    _require(len(text) <= MOST_CHARACTERS, "The file is larger than 2 MB. Keep a sample of its rows.")
    delimiter, start, header = _find_header(text)
    targets = [index for index, name in enumerate(header) if _TARGET.fullmatch(name)]
    _require(len(targets) == 1, f"Columns {_letters(targets)} are each marked as the target. Mark only one.")
    rows = _rows(text, delimiter, start, header)
    labelled = {line: row for line, row in rows.items() if len(row) > targets[0] and not _is_blank(row[targets[0]])}
    _require(len(labelled) >= FEWEST_ROWS, f"{len(labelled)} rows have numbers and a target, of {FEWEST_ROWS} needed.")
    _require(len(labelled) * len(header) <= MOST_CHARACTERS, "Most rows are far shorter than the header.")

    columns = list(zip_longest(*labelled.values(), fillvalue=""))
    named = {index: readings(cells) for index, cells in enumerate(columns[: len(header)]) if header[index]}
    target = named.pop(targets[0])
    numeric = _numeric_columns(named, list(labelled), delimiter)
    features = {index: values for index, values in numeric.items() if _is_feature(values)}
    unused = [index for index, cells in enumerate(columns) if any(cells) and index not in (*features, *targets)]
    left_out = f" Left out as text, unnamed, constant or mostly empty: column {_letters(unused)}." if unused else ""
    wanted = f"It needs {FEWEST_FEATURES} to {MOST_FEATURES}."
    enough = FEWEST_FEATURES <= len(features) <= MOST_FEATURES
    _require(enough, f"The file has {len(features)} numeric features. {wanted}{left_out}")

    X = np.column_stack(list(features.values()))
    y, kind = _classes(columns[targets[0]], target)
    large = np.count_nonzero(np.bincount(y) >= FEWEST_IN_CLASS)
    _require(large >= 2, f"The target needs two classes with {FEWEST_IN_CLASS} rows or more. It has {large}.")
    summary = f"Your file was read as {len(X)} rows, {len(features)} features and {kind}."
    counts = {"Empty cells": np.isnan(X).sum(), "Rows left out for lack of a target": len(rows) - len(labelled)}
    return Table(X, y, summary + left_out + "".join(f" {what}: {count}." for what, count in counts.items() if count))


def _require(condition, message):
    expect.that(condition, f"own_dataset.csv: {message}", observed=message)


def _tidy(row):
    """The cells without padding, and with one spelling for each accented or full-width character."""
    if not "".join(row).isascii():
        row = [unicodedata.normalize("NFKC", cell) for cell in row]
    return list(map(str.strip, row))


def _find_header(text):
    """Return (delimiter, line number, names) for the fullest early row that names a target."""
    found = []
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        with suppress(csv.Error):  # under the wrong delimiter, quotes make no sense
            for row in islice(reader, TITLE_LINES):
                names = _tidy(row)
                if any(_TARGET.fullmatch(name) for name in names):
                    found.append((delimiter, reader.line_num, names))
    advice = "Call the column to predict `target`, and save the sheet as CSV."
    _require(found, f"None of its first {TITLE_LINES} rows is a header with a target. {advice}")
    delimiter, line, names = max(found, key=lambda header: sum(map(bool, header[2])))
    _require(len(names) > 1, "The header is a single column. Separate columns with commas, semicolons or tabs.")
    _require(len(names) <= MOST_COLUMNS, f"The header has over {MOST_COLUMNS} columns. Keep {MOST_FEATURES} features.")
    return delimiter, line, names


def _rows(text, delimiter, start, header):
    """The rows below the header, by line number, without repeated headers, a closing total or rows of mere text."""
    lines = islice(io.StringIO(text), start, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = {}, start + 1
    try:
        for row in reader:
            cells = _tidy(row)
            if any(cells[len(header) :]):
                cause = "Put quotes round values that hold the separator, or save the file from a spreadsheet."
                _require(False, f"Line {line} has more cells than the header. {cause}")
            if any(map(looks_numeric, cells)) and cells != header:
                rows[line] = cells[: len(header)]
            line = start + reader.line_num + 1
    except csv.Error:
        _require(False, f"Line {line} can't be read. Is a quotation mark unclosed, or in the middle of a cell?")
    if rows and _TOTAL.fullmatch(next(filter(None, rows[max(rows)]))):
        del rows[max(rows)]
    return rows


def _is_blank(label):
    # "None" and "-" are missing among numbers, but they can be the name of a class.
    return is_empty(label) and label.casefold() not in ("none", "-")


def _numeric_columns(columns, lines, delimiter):
    """The values of each column of numbers. Where both decimal marks fit, the other columns decide."""
    fitting = {}
    for index, by_mark in columns.items():
        if fits := {mark: values for mark, values in by_mark.items() if not np.isinf(values).any()}:
            fitting[index] = fits
        else:
            _refuse_slips(index, by_mark, lines)
    certain = {mark for fits in fitting.values() if len(fits) == 1 for mark in fits}
    usual = certain or ({"."} if delimiter == "," else set())
    numeric = {}
    for index, fits in fitting.items():
        first, *others = fits.values()
        if others and not np.array_equal(first, others[0], equal_nan=True):
            first = fits[min(usual)] if len(usual) == 1 else _as_decimals(index, *fits.values())
        numeric[index] = first
    return numeric


def _as_decimals(index, *both):
    """If every number has the doubtful mark, the readings differ by a factor, and standardising removes that."""
    decimals, thousands = sorted(both, key=lambda values: np.nansum(np.abs(values)))
    doubt = "a mark before three digits could mean decimals or thousands. Format it without thousands marks"
    alike = np.allclose(1000 * decimals, thousands, equal_nan=True)
    _require(alike, f"In column {_letters([index])}, {doubt}, and with 2 or 4 decimals.")
    return decimals


def _refuse_slips(index, by_mark, lines):
    """Fail if a column is numbers but for a few cells, rather than lose it as text."""
    point, comma = by_mark.values()
    numbers = np.isfinite(point) | np.isfinite(comma)
    if numbers.sum() >= MOSTLY * np.count_nonzero(~np.isnan(point)):
        first = np.argmax(min(np.isinf(point), np.isinf(comma), key=np.count_nonzero))
        fault = "has another decimal mark than the rest of its column" if numbers[first] else "is not a number"
        _require(False, f"The cell on line {lines[first]}, column {_letters([index])}, {fault}. Correct or empty it.")


def _is_feature(values):
    present = values[~np.isnan(values)]
    return 2 * len(present) >= len(values) and present.std() > 1e-9 * np.abs(present).max()


def _classes(labels, by_mark):
    """Return the class of each row, and a phrase that says what the classes are."""
    values = next((values for values in by_mark.values() if np.mean(np.isfinite(values)) >= MOSTLY), None)
    if values is not None and len(np.unique(values)) > MOST_NUMERIC_CLASSES:
        _require(np.isfinite(values).all(), "The target mixes numbers with text. Empty the cells that hold text.")
        median = np.median(values)
        upper = values > median if (values > median).any() else values == median
        return upper.astype(int), "2 classes, from splitting the target at its median"
    if values is None or not np.isfinite(values).all():
        numbers = {}
        values = [numbers.setdefault(" ".join(label.casefold().split()).rstrip("."), len(numbers)) for label in labels]
    names, y = np.unique(values, return_inverse=True)
    return y, f"{len(names)} classes (rows in the smallest: {np.bincount(y).min()})"


def _letters(indices):
    """Columns by their letters in a spreadsheet."""

    def letters(index):
        return (letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)

    return ", ".join(map(letters, indices[:20])) + (f" and {len(indices) - 20} more" if len(indices) > 20 else "")
