"""Say what is true of wrong values: a constant factor or offset, another order, a transpose, the signs, one short.

Each pattern is a way to mend the values. It is named only if the check's own comparison passes the mended ones.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from msgspec import Struct

from grader.judge.checks.mismatch import Mismatch

_OF_THE_GAP = 0.02  # what mending may leave of the difference, however loose the check is
_MAX_DENOMINATOR = 50  # any number is some multiple of another, so only a simple fraction is worth telling
_MAX_ENTRIES = 1_000_000
_MAX_ROWS_MATCHED = 500


class _Pattern(Struct):
    mended: np.ndarray
    words: str  # with no number; empty if it can't be told without one
    with_numbers: str = ""


@np.errstate(all="ignore")  # a student's numbers may overflow
def pattern_in(mismatch: Mismatch, *, with_numbers: bool) -> str:
    """A sentence on how the values differ from the expected ones, or ""."""
    found, wanted, passes = mismatch.actual, mismatch.expected, mismatch.passes
    if not (passes and isinstance(found, np.ndarray) and isinstance(wanted, np.ndarray)):
        return ""
    if not (0 < found.size <= _MAX_ENTRIES and wanted.size and np.isfinite(found).all()):
        return ""
    slack = np.inf
    if mismatch.kind == "shape":
        patterns = _of_shape(found, wanted)
    elif mismatch.kind == "direction":
        patterns = _of_directions(found, wanted)
    elif mismatch.kind == "values":
        patterns = _of_a_number(found, wanted) if wanted.size == 1 else _of_values(found, wanted)
        slack = _OF_THE_GAP * np.abs(found - wanted).max()
    else:
        return ""
    for each in patterns:
        if each.mended.shape == wanted.shape and np.abs(each.mended - wanted).max() <= slack and passes(each.mended):
            return each.with_numbers or each.words if with_numbers else each.words
    return ""


def _of_shape(found: np.ndarray, wanted: np.ndarray) -> Iterator[_Pattern]:
    if found.ndim == 2 and wanted.ndim == 2:
        yield _Pattern(found.T, "It is the transpose of what is expected.")
    found = found.ravel() if wanted.ndim == 1 and found.size == max(found.shape, default=1) else found
    if found.ndim != wanted.ndim:
        return
    for axis, part in enumerate({1: ["entry"], 2: ["row", "column"]}.get(wanted.ndim, [])):
        if np.delete(found.shape, axis).tolist() != np.delete(wanted.shape, axis).tolist():
            continue
        first, last = np.take(wanted, [0], axis), np.take(wanted, [-1], axis)
        yield _Pattern(
            np.concatenate([found, last], axis), f"It is right as far as it goes, but lacks the last {part}."
        )
        yield _Pattern(np.concatenate([first, found], axis), f"It lacks the first {part}, and the rest is right.")
        if found.shape[axis] > wanted.shape[axis]:
            start = np.take(found, range(wanted.shape[axis]), axis)
            yield _Pattern(start, f"It begins as expected, but goes on past the last {part}.")


def _of_directions(found: np.ndarray, wanted: np.ndarray) -> Iterator[_Pattern]:
    if found.ndim != 2 or not 1 < len(found) <= _MAX_ROWS_MATCHED:
        return
    yield _Pattern(found.T, "The expected directions are its columns, and should be its rows.")
    cosines = np.abs(wanted @ (found / np.linalg.norm(found, axis=1, keepdims=True)).T)
    if len(set(order := cosines.argmax(axis=1))) == len(found):
        yield _Pattern(found[order], f"The directions are right, but {_in_order(order)}.")


def _of_a_number(found: np.ndarray, wanted: np.ndarray) -> Iterator[_Pattern]:
    yield _Pattern(-found, "Only the sign is wrong.")
    value, right = found.item(), wanted.item()
    if isinstance(value, complex) or isinstance(right, complex) or not value or not right:
        return
    if value % 1 == 0 and right % 1 == 0:
        yield _Pattern(found + 1, "", "It is one too small.")
        yield _Pattern(found - 1, "", "It is one too large.")
    elif 1 / _MAX_DENOMINATOR <= abs(value / right) <= _MAX_DENOMINATOR and (ratio := _fraction(value / right)):
        yield _Pattern(found / float(ratio), "", f"It is {ratio} times the expected value.")


def _of_values(found: np.ndarray, wanted: np.ndarray) -> Iterator[_Pattern]:
    if not found.any():
        yield _Pattern(wanted, "It holds nothing but zeros.")
    yield _Pattern(-found, "Only the sign is wrong: it is the negative of what is expected.")
    if found.ndim == 2:
        yield _Pattern(found.T, "It is the transpose of what is expected.")
    yield from _reordered(found, wanted)
    yield _Pattern(np.where((found * wanted.conj()).real < 0, -found, found), "Only some signs are wrong.")
    factor = np.vdot(wanted, found).real / np.vdot(wanted, wanted).real
    if np.count_nonzero(wanted) > 1 and np.isfinite(factor):
        said = f"Every entry is {_fraction(factor) or format(factor, '.8g')} times the expected one."
        yield _Pattern(found / factor, "Every entry is off by the same factor.", said)
    offset = np.mean(found - wanted).real
    said = f"Every entry is {abs(offset):.8g} too {'large' if offset > 0 else 'small'}."
    yield _Pattern(found - offset, "Every entry is off by the same amount.", said)


def _reordered(found: np.ndarray, wanted: np.ndarray) -> Iterator[_Pattern]:
    if found.ndim == 2 and min(found.shape) > 1:
        for axis, parts in enumerate(("rows", "columns")):
            weights = np.cos(np.arange(found.shape[1 - axis]))  # any that tell the rows apart
            order = _matching(*(np.tensordot(each, weights, (1 - axis, 0)) for each in (found, wanted)))
            yield _Pattern(np.take(found, order, axis), f"The {parts} are right, but {_in_order(order)}.")
    order = _matching(found.ravel(), wanted.ravel())
    yield _Pattern(found.ravel()[order].reshape(found.shape), f"The values are right, but {_in_order(order)}.")


def _matching(found: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The order that puts the smallest of `found` where `wanted` has its smallest, and so on."""
    return np.asarray(np.argsort(found)[np.argsort(np.argsort(wanted))])


def _in_order(order: np.ndarray) -> str:
    return "in reverse order" if (np.diff(order) == -1).all() else "in another order"


def _fraction(value: float) -> Fraction | None:
    near = Fraction(value).limit_denominator(_MAX_DENOMINATOR)
    return near if near != 1 and abs(near.numerator) < 10_000 and abs(near - value) <= 1e-8 * abs(value) else None
