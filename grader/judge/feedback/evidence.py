"""Gather what shows a failure: the call, what it returned, and the two values that were compared."""

import numpy as np

from grader.judge.checks.mismatch import Mismatch
from grader.judge.showing import show, show_call
from grader.judge.verdicts import FinishedCase
from grader.record import Evidence
from grader.sandbox import Call, clean, portable
from grader.text import shorten

_CHANGED = "  # with the arguments as your code left them"


def evidence(case: FinishedCase, call: Call | None) -> Evidence:
    """Everything that explains a failure. `call` is the one that it is put down to."""
    found = Evidence(clean(case.label, 200), traceback=case.incident.traceback if case.incident else [])
    found.printed = portable(case.trace.printed)
    if call:
        found.call = _text(show_call(call)) + _CHANGED * bool(call.changed)
        found.returned = _text(show(call.result)) if call.returned else ""
    found.detail = detail_of(case)
    if not case.incident and isinstance(error := case.error, Mismatch) and error.kind not in ("claim", "changed"):
        # A check often compares a part of the result, or something made from it. Expected and Detail are about that.
        compared = _text(show(error.actual))
        found.compared = "" if found.returned == compared or _is_same_list(found.returned, error.actual) else compared
        found.expected = "" if error.expected is None else _text(show(error.expected))
    return found


def detail_of(case: FinishedCase) -> str:
    """Where the values differ, the assert's message or the exception's text."""
    error = case.error
    if case.incident:
        return shorten(case.incident.detail, 1000)
    if isinstance(error, Mismatch) and error.kind == "changed":
        return _text(f"It was {show(error.expected)} before the call, and {show(error.actual)} after.")
    if isinstance(error, Mismatch):
        return clean(error.detail, 1000)
    kind = "" if isinstance(error, AssertionError) else f"{type(error).__name__}: "
    return shorten(kind + portable(clean(error, 5000)).strip(), 1000) if error else ""


def _is_same_list(returned: str, actual: object) -> bool:
    if not (isinstance(actual, np.ndarray) and actual.size < 100):
        return False
    listed = actual.tolist()
    return returned == show(listed) or (actual.ndim > 0 and returned == show(tuple(listed)))


def _text(shown: str) -> str:
    return clean(portable(shown), 2000)
