"""Find which of a case's calls gave the value that was wrong."""

from collections.abc import Container, Iterator
from itertools import islice
from typing import Any

import numpy as np
from msgspec import Struct

from grader.judge.checks.mismatch import Mismatch
from grader.judge.verdicts import FinishedCase
from grader.sandbox import Call, Handle

_MAX_PARTS = 50  # of a result, at each level
_MAX_ENTRIES = 100_000
_SAMPLE = 20


class Blame(Struct):
    """Where a case's wrong value came from."""

    shown: Call  # it gave the value, or failed
    blamed: Call  # the same, or an earlier call whose result went into it and whose function fails alone too


def blame(case: FinishedCase, failing_alone: Container[str]) -> Blame | None:
    """Blame a call, or a read of a variable. `failing_alone` has the globals that fail a case which uses no other."""
    operations = case.trace.operations
    if not operations:
        return None
    if case.incident and not operations[-1].returned:
        return Blame(operations[-1], operations[-1])
    if found := _source_of_value(case.error, operations):
        earlier = [each for each in _feeding(found, operations) if each.root in failing_alone]
        return Blame(found, found if found.root in failing_alone or not earlier else earlier[0])
    calls = case.trace.calls or operations
    last = next((each for each in reversed(calls) if each.root in failing_alone), calls[-1])
    return Blame(last, last)


def _source_of_value(error: BaseException | None, operations: list[Call]) -> Call | None:
    """The latest operation that gave what a comparison refused."""
    if not isinstance(error, Mismatch) or error.kind == "claim":
        return None
    latest_first = [each for each in reversed(operations) if each.returned]
    if error.kind == "changed":
        return next((each for each in latest_first if each.changed), None)
    if found := next((each for each in latest_first if _shares(each.result, error.actual)), None):
        return found
    if (values := _numbers(error.actual)) is None:
        return None
    return _one_of_a_list(values, error.entry, operations) or next(
        (each for each in latest_first if _has_numbers(each.result, values)), None
    )


def _one_of_a_list(values: np.ndarray, entry: int | None, operations: list[Call]) -> Call | None:
    """If the check listed the results of several calls, the call that gave the wrong entry."""
    calls = [each for each in operations if each.operation == "call"]
    if entry is None or not values.ndim or not 1 < len(values) <= len(calls):
        return None
    for start in reversed(range(len(calls) - len(values) + 1)):
        listed = calls[start : start + len(values)]
        if all(_has_numbers(call.result, row) for call, row in zip(listed, values, strict=True)):
            return listed[entry * len(values) // values.size]
    return None


def _feeding(call: Call, operations: list[Call]) -> list[Call]:
    """The earlier operations whose results went into a call, directly or not; the first comes first."""
    chain = [call]
    position = next(at for at, each in enumerate(operations) if each is call)
    for earlier in reversed(operations[:position]):
        given = [part for each in chain for part in _parts([*each.args, *each.kwargs.values()])]
        arrays = [each for each in given if isinstance(each, np.ndarray) and each.size > 1]
        is_copied = any(
            (values := _numbers(each)) is not None and _has_numbers(earlier.result, values) for each in arrays
        )
        if is_copied or any(_shares(earlier.result, each) for each in given):
            chain.append(earlier)
    return chain[:0:-1]


def _parts(value: Any, depth: int = 2) -> Iterator[Any]:
    yield value
    if depth and isinstance(value, tuple | list | dict):
        for each in islice(value.values() if isinstance(value, dict) else value, _MAX_PARTS):
            yield from _parts(each, depth - 1)


def _shares(result: Any, value: Any) -> bool:
    """Whether a value is a result, one of its parts, or a view of one."""
    if isinstance(value, np.ndarray):
        return any(isinstance(each, np.ndarray) and np.may_share_memory(each, value) for each in _parts(result))
    return not isinstance(value, int) and any(each is value for each in _parts(result))  # small ints are all shared


def _has_numbers(result: Any, values: np.ndarray) -> bool:
    """Whether a part of a result has these numbers, going by a sample of them."""
    sample = values.ravel()[:: max(1, values.size // _SAMPLE)]
    found = (numbers for each in _parts(result, 1) if (numbers := _numbers(each)) is not None)
    return any((each.reshape(-1, 1) == sample).any(axis=0).all() for each in found)


def _numbers(value: Any) -> np.ndarray | None:
    """The sizes of a value's real parts, since a check may drop signs and imaginary noise."""
    if isinstance(value, Handle) or not isinstance(
        value, np.ndarray | np.generic | int | float | complex | list | tuple
    ):
        return None
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):  # ragged, or with objects of the student's
        return None
    is_usable = array.dtype.kind in "biufc" and 0 < array.size <= _MAX_ENTRIES
    return np.abs(array.real.astype(float)) if is_usable else None
