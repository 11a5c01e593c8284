"""Numbers as spreadsheets write them: 1,234.5 or 1.234,5, perhaps with a currency or a percent sign."""

import re
from contextlib import suppress

import numpy as np

MARKS = ".,"
EMPTY = {"", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "nan", "null", "none", "missing"}
LARGEST = 1e100  # so that squares don't overflow

_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?(?:[^\W\d_a-z]|[/0])+[!?]?|Err:\d{3}")  # in the spreadsheet's language
_CURRENCY = r"USD|EUR|GBP|CHF|[A-Z]{1,2}\$|kr\.?|zł|Kč|Ft"
_DECORATION = re.compile(rf"(?:^|(?<=^[-−(]))(?:{_CURRENCY})|(?:{_CURRENCY})$|[\s'’$£¥\u20a0-\u20c0%]")
_NUMERIC = re.compile(rf"\W*(?:(?:{_CURRENCY})\W*)?\d")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")  # as accountants write it
_PLAIN = {mark: re.compile(rf"[-+\deE{mark}]*") for mark in MARKS}
_NUMBER = {
    mark: re.compile(rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d*)(?:[{mark}]\d*)?(?:[eE].*)?")
    for mark, group in (".,", ",.")
}


def is_empty(cell):
    """Whether a cell holds no value."""
    return cell.casefold() in EMPTY or bool(_SPREADSHEET_ERROR.fullmatch(cell))


def looks_numeric(cell):
    """Whether a cell starts as a number does."""
    return bool(_NUMERIC.match(cell))


def readings(cells):
    """For each decimal mark, the column's values: NaN for an empty cell, and infinity for one that isn't a number."""
    text = "".join(cells)
    for mark in MARKS:
        # Most columns are plain, and have one reading only: a number such as 0.5 or 12.25 can't hold thousands.
        if _PLAIN[mark].fullmatch(text) and (mark not in text or any(_is_fraction(cell, mark) for cell in cells)):
            with suppress(ValueError):
                values = np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
                if not (np.abs(values) >= LARGEST).any():
                    return {mark: values} if mark in text else dict.fromkeys(MARKS, values)
    distinct = set(cells)
    known = {mark: {cell: _value(cell, mark) for cell in distinct} for mark in MARKS}
    return {mark: np.array([known[mark][cell] for cell in cells]) for mark in MARKS}


def _is_fraction(cell, mark):
    return mark in cell and not _NUMBER[MARKS.replace(mark, "")].fullmatch(cell)


def _value(cell, mark):
    bare = _DECORATION.sub("", cell).replace("−", "-")
    if is_empty(bare):
        return np.nan
    if negative := _NEGATIVE.fullmatch(bare):
        bare = "-" + (negative[1] or negative[2])
    if _NUMBER[mark].fullmatch(bare):
        with suppress(ValueError):
            value = float(bare.replace(MARKS.replace(mark, ""), "").replace(",", "."))
            if abs(value) < LARGEST:
                return value / 100 if "%" in cell else value
    return np.inf
