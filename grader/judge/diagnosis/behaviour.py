"""Describe how a test case failed, in a form that two differently written solutions can share."""

import hashlib
import re
from typing import Any

import numpy as np
from msgspec import Struct

from grader.judge.case_names import CaseName
from grader.judge.checks.mismatch import Mismatch
from grader.judge.verdicts import FinishedCase, lines_in
from grader.sandbox import Call

_CALLS_COMPARED = 3
_MAX_ARRAYS = 12
_MAX_ENTRIES = 4096
_SAME_VALUE = 1e-3  # of the largest entry: iterative methods agree to about 1e-4
_SAME_DIRECTION = 2e-2
_PATH_OR_ADDRESS = re.compile(r"[/\\]\S+|0x[0-9a-fA-F]+")  # `portable` leaves the ends of paths, with their slashes
_OF_THE_GAP = 0.05  # a match must be far nearer to the wrong value than the right value is


class Behaviour(Struct):
    """How one case failed on one piece of work."""

    token: str  # everything that must be equal: the kind of failure, where it came, the shapes
    arrays: list[np.ndarray] = []
    wording: str = ""  # of an exception
    calls: int = 0  # how many the case made
    # If the check named the value that is wrong:
    kind: str = ""
    ideal: list[np.ndarray] = []
    is_distinctive: bool = False  # this way of failing names a mistake, whatever the values are


class ValuePattern(Struct, array_like=True):
    """A wrong array that a known mistake gives, and how near a student's must come."""

    data: bytes
    shape: tuple[int, ...]
    tolerance: float
    signed: bool

    def matches(self, array: np.ndarray) -> bool:
        """Whether an array is within the tolerance of this one."""
        own = np.frombuffer(self.data, complex).reshape(self.shape)
        return array.shape == own.shape and _distance(array, own, self.signed) <= self.tolerance


class FailurePattern(Struct, array_like=True):
    """A known mistake's behaviour in one case."""

    token: str
    values: list[ValuePattern]
    wording: str
    weight: int  # 0: many slips look like this; 2: it could hardly be a coincidence

    def matches(self, behaviour: Behaviour) -> bool:
        """Whether a student's case failed in this way."""
        return behaviour.token == self.token and all(map(ValuePattern.matches, self.values, behaviour.arrays))


class Signature(Struct, array_like=True):
    """How one edit of the reference behaves. It holds nothing of the edit itself."""

    id: str
    message: str
    fails: dict[CaseName, FailurePattern]
    passes: dict[CaseName, list[str]]  # the functions that each calls


@np.errstate(all="ignore")  # a student's numbers may overflow
def behaviour_of(case: FinishedCase, folder: str) -> Behaviour:
    """Describe a failed case. `folder` is `exercises/`, whose lines say where in the check it failed."""
    if case.incident:
        text = _PATH_OR_ADDRESS.sub("", case.incident.detail)
        token = f"{case.status} {case.incident.exception} {_digest(opening_words(text))} {case.trace.count}"
        return Behaviour(token, [], _digest(text))
    site = f"{[line for _, line in lines_in(case, folder)]}"
    error = case.error
    found = Behaviour("", calls=len(case.trace.calls))
    if not isinstance(error, Mismatch) or (error.kind == "claim" and error.signature is None):
        found.token = f"{site} {_flatten_calls(case.trace.calls[-_CALLS_COMPARED:], found.arrays)}"
    elif error.kind in ("finite", "changed"):
        found.token, found.is_distinctive = f"{site} {error.kind}", error.kind == "changed"
    else:
        found.token = f"{site} {error.kind} {_flatten(error.signature, found.arrays)}"
        found.kind, found.is_distinctive = error.kind, error.kind == "claim" and isinstance(error.signature, str)
        _flatten(error.ideal, found.ideal)
    return found


def opening_words(exception: str) -> str:
    """How the text of an exception, given as `Type: text`, begins. The rest depends on how the code is written."""
    return " ".join(re.findall(r"[A-Za-z]+", exception.partition(":")[2])[:2]) or "no words"


def results_of(case: FinishedCase) -> list[list[np.ndarray]]:
    """The numbers that each call returned."""
    results: list[list[np.ndarray]] = [[] for _ in case.trace.calls]
    for call, arrays in zip(case.trace.calls, results, strict=True):
        _flatten(call.result, arrays)
    return results


def pattern_of(behaviour: Behaviour, right: list[list[np.ndarray]]) -> FailurePattern:
    """Turn a known mistake's behaviour into a pattern. `right` holds the reference's results in the same case."""
    compared = right[: behaviour.calls][-_CALLS_COMPARED:]
    truths = behaviour.ideal if behaviour.kind else [array for result in compared for array in result]
    weight = 2 if behaviour.is_distinctive else 0
    values = []
    for index, array in enumerate(behaviour.arrays):
        truth = truths[index] if index < len(truths) and truths[index].shape == array.shape else None
        value, is_wrong = _value(array, truth, behaviour.kind)
        values.append(value)
        if is_wrong and (np.abs(array - array.round(2)) > 1e-6).any():
            weight = max(weight, 2 if array.size > 2 else 1)
    return FailurePattern(behaviour.token, values, behaviour.wording, weight)


@np.errstate(all="ignore")
def failure_key(behaviours: dict[CaseName, Behaviour]) -> str:
    """A key that is equal for students who fail the same cases with the same values, to two figures."""
    parts = [
        (case, each.token, [f"{np.abs(array).sum():.2g}" for array in each.arrays]) for case, each in behaviours.items()
    ]
    return _digest(repr(parts)) if parts else ""


def _value(array: np.ndarray, truth: np.ndarray | None, kind: str) -> tuple[ValuePattern, bool]:
    scale = float(np.abs(array).max(initial=0)) or 1e-9
    tolerance = scale * (_SAME_DIRECTION if kind in ("direction", "shape") else _SAME_VALUE)
    signed, is_wrong = False, True
    if truth is not None:
        gap = _distance(array, truth, signed=False)
        if gap < _SAME_VALUE * _distance(array, truth, signed=True) and kind == "values":  # only the signs are wrong
            signed, gap = True, _distance(array, truth, signed=True)
        is_wrong = gap >= 1e-9 * scale and (bool(kind) or gap > tolerance)
        tolerance = min(tolerance, _OF_THE_GAP * gap) if is_wrong else _SAME_DIRECTION * scale
    return ValuePattern(array.tobytes(), array.shape, tolerance, signed), is_wrong


@np.errstate(all="ignore")
def _distance(first: np.ndarray, second: np.ndarray, signed: bool) -> float:
    """The largest difference, after the best choice of sign for each row, or for each column."""
    apart = np.abs(first - second)
    if signed or first.ndim not in (1, 2) or not first.size:
        return float(apart.max(initial=0))
    opposite = np.abs(first + second)
    return min(float(np.minimum(apart.max(axis), opposite.max(axis)).max()) for axis in range(first.ndim))


def _flatten_calls(calls: list[Call], arrays: list[np.ndarray]) -> str:
    return " ".join(f"{call.changed} {_flatten(call.result, arrays)}" for call in calls)


def _flatten(value: Any, arrays: list[np.ndarray], depth: int = 0) -> str:
    """Append the numbers in a value to `arrays`, and describe the rest."""
    if isinstance(value, np.ndarray | np.number | np.bool_ | int | float | complex | list | tuple):
        try:
            # A pair such as (value, vector) is taken apart even if it would stack.
            is_pair = isinstance(value, tuple) and any(np.ndim(item) for item in value[:_MAX_ARRAYS])
            array = None if is_pair else np.squeeze(np.asarray(value))
            if array is not None and array.dtype.kind in "biufc":
                return _keep(array, arrays)
        except (ValueError, TypeError):  # ragged, or with objects of the student's
            pass
    if isinstance(value, dict):
        value = [item for _, item in sorted(value.items(), key=lambda pair: repr(pair[0]))]
    if isinstance(value, list | tuple) and depth < 3:
        return f"({', '.join(_flatten(item, arrays, depth + 1) for item in value[:_MAX_ARRAYS])})"
    return _digest(value) if isinstance(value, str) else type(value).__name__


def _keep(array: np.ndarray, arrays: list[np.ndarray]) -> str:
    shape = array.shape
    if array.size > _MAX_ENTRIES:
        array = array[(slice(round(_MAX_ENTRIES ** (1 / array.ndim))),) * array.ndim]
    if not np.isfinite(array).all():
        return f"{shape} not finite"
    if len(arrays) < _MAX_ARRAYS:
        arrays.append(array.astype(complex))
    return str(shape)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
