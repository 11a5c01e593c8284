"""Check that the steps of a typed calculation are equal, to within the rounding that they show."""

import math
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from grader.maths.errors import Unreadable
from grader.text import shorten

_EXACT = 1e-9
_ROUGH = 0.03  # what an error in the second decimal can grow to in a short calculation, as a share of its result
_DECIMALS = re.compile(r"\.([0-9]+)(?:e([-+]?[0-9]{1,2}))?")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_MULTIPLIES = re.compile(r"[*/^·×√²]|sqrt|frac|[0-9)]\s*[(\[]")


class WorkingStep(NamedTuple):
    """One part of a student's working: as it was typed, and as a number, the entries of a vector or coefficients."""

    typed: str
    value: list[float]


def require_equal(steps: Iterable[WorkingStep], *, roughly: bool, any_multiple: bool = False) -> None:
    """Refuse a step that differs from the one before. `roughly` is for a chain with a `≈` in it."""
    agree = _parallel if any_multiple else _equal
    for left, right in pairwise(steps):
        if len(left.value) != len(right.value) or not agree(left, right, roughly):
            first, second = shorten(left.typed, 40), shorten(right.typed, 40)
            raise Unreadable(f"`{first}` is not equal to `{second}`. Every step of your working must hold.")


def _equal(left: WorkingStep, right: WorkingStep, roughly: bool) -> bool:
    slack = max(_slack(left, roughly), _slack(right, roughly))
    return all(abs(a - b) <= slack for a, b in zip(left.value, right.value, strict=True))


def _parallel(left: WorkingStep, right: WorkingStep, roughly: bool) -> bool:
    lengths = math.hypot(*left.value), math.hypot(*right.value)
    if not all(lengths):
        return not any(lengths)
    u, v = [entry / lengths[0] for entry in left.value], [entry / lengths[1] for entry in right.value]
    angle = min(math.dist(u, v), math.dist(u, [-entry for entry in v]))
    return angle <= _slack(left, roughly) / lengths[0] + _slack(right, roughly) / lengths[1]


def _slack(step: WorkingStep, roughly: bool) -> float:
    """How far a step may be from the exact value: by less than its last decimal, or more if it calculates with it."""
    separates_entries = len(step.value) > 1 and ";" not in step.typed
    typed = step.typed if separates_entries else _DECIMAL_COMMA.sub(".", step.typed)
    places = [len(digits) - int(exponent or 0) for digits, exponent in _DECIMALS.findall(typed)]
    last_decimal = 0.999 * 10.0 ** -min(places) if places else 0.0
    share = _ROUGH if roughly or (places and _MULTIPLIES.search(typed)) else _EXACT
    return max(last_decimal, share * max(map(abs, step.value)))
