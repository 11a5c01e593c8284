"""Reduce what a call gave to a few numbers, so that thousands of results can be stored and compared at once."""

import zlib
from functools import cache
from typing import Any

import numpy as np
from msgspec import Struct

# One cell for each part of a result, such as the components and the variances, and one for the arguments it changed.
# `kind` stands for all that must be equal, and `numbers` for the values. `weight` says how much an agreement means.
CELL = np.dtype([("kind", "<u4"), ("weight", "<f2"), ("numbers", "<f4", 4)])
UNKNOWN = 0  # the kind of a cell whose call was not made, or whose right value is left to chance
DISTINCTIVE, FRACTIONAL, SLIGHT = 2.0, 1.0, 0.25  # weights: an array; one number; a count, yes or no, an exception

_MAX_ENTRIES = 1 << 14
_FEW_ENTRIES = 1 << 10  # most results need only the first directions, which are much quicker to draw
_LARGEST = 1e30  # single precision must hold it
_NEAR_ZERO = 1e-4


class Outcome(Struct):
    """What came of one call."""

    result: Any = None
    raised: str = ""  # the exception, as `exception_words` gives it
    changed: bool = False  # an argument


def sketch(outcome: Outcome | None, parts: int) -> list[tuple[int, float, Any]]:
    """The cells of a call's outcome, where the reference returns this many parts. None stands for no call."""
    if outcome is None:
        return [(UNKNOWN, 0, 0)] * (parts + 1)
    changed = (_kind("changed"), DISTINCTIVE, 0) if outcome.changed else (_kind("unchanged"), SLIGHT, 0)
    if outcome.raised:
        return [(_kind(outcome.raised), SLIGHT, 0)] * parts + [changed]
    if parts == 1:
        return [_cell(outcome.result), changed]
    if isinstance(outcome.result, tuple | list) and len(outcome.result) == parts:
        return [*map(_cell, outcome.result), changed]
    return [_cell(outcome.result)] + [(_kind("no such part"), SLIGHT, 0)] * (parts - 1) + [changed]


@np.errstate(all="ignore")
def distances(cells: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How far each of the others is from these cells, as a share of their size. Infinite where the kinds differ."""
    size = np.maximum(np.abs(cells["numbers"]).max(axis=-1), _NEAR_ZERO)
    apart = np.abs(others["numbers"] - cells["numbers"]).max(axis=-1) / size
    return np.where(others["kind"] == cells["kind"], apart, np.inf)


@np.errstate(all="ignore")
def _cell(value: Any) -> tuple[int, float, Any]:
    try:
        array = np.asarray(value).squeeze() if isinstance(value, _NUMERIC) else None
    except (ValueError, TypeError):  # ragged, or with objects of the student's
        array = None
    if array is None or array.dtype.kind not in "biufc" or array.size > _MAX_ENTRIES:
        return _kind(value if isinstance(value, str) else str(value is None)), SLIGHT, 0
    flat = array.ravel() * 1.0
    sizes = np.abs(flat)
    if not sizes.max(initial=0) < _LARGEST:
        return _kind(f"{array.shape} not finite"), SLIGHT, 0
    if array.size == 1:
        is_round = abs(flat[0] - flat[0].round(2)) < 1e-6
        return _kind("number"), SLIGHT if is_round else FRACTIONAL, (flat[0].real, abs(flat[0].imag), 0, 0)
    # The sign of a vector is free, and so is that of each row or column of a matrix.
    numbers = np.abs(
        (flat if array.ndim == 1 else sizes)
        @ _projections(_FEW_ENTRIES if flat.size <= _FEW_ENTRIES else _MAX_ENTRIES)[: flat.size]
    )
    weight = min(DISTINCTIVE, max(SLIGHT, len(set(sizes[:64].round(6).tolist()) - {0, 1})))
    return _kind(str(array.shape)), weight, numbers


_NUMERIC = (np.ndarray, np.number, np.bool_, int, float, complex, list, tuple)


@cache
def _projections(count: int) -> np.ndarray:
    """Fixed random directions, along which unequal arrays almost surely differ. They are the same in every NumPy."""
    return np.random.RandomState(0).standard_normal((count, 4))


def _kind(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) or 1
