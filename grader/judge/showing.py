"""Write values as short text, for feedback. It is bounded whatever the value, and much faster than NumPy's repr."""

from itertools import islice
from typing import Any

import numpy as np

from grader.sandbox import Call
from grader.text import shorten

_ROWS, _COLUMNS, _ITEMS, _DEPTH = 6, 8, 10, 4
_MAX_TEXT = 1500


def show_call(call: Call) -> str:
    """A call of student code as it would be typed, cut short. A read of a variable or attribute is only its name."""
    if call.operation in ("value", "data", "convert"):
        return call.name
    if call.operation == "getattr":
        return shorten(f"{call.name}.{call.args[0]}", _MAX_TEXT)
    arguments = [*map(_show, call.args), *(f"{name}={_show(value)}" for name, value in call.kwargs.items())]
    return shorten(f"{call.name}({', '.join(arguments)})", _MAX_TEXT)


def show(value: Any) -> str:
    """A value as short text."""
    return shorten(_show(value), _MAX_TEXT)


def _show(value: Any, depth: int = 0) -> str:
    if isinstance(value, np.ndarray):
        return _array(np.asarray(value), depth)
    if isinstance(value, float | complex | np.inexact):
        return f"{value:.8g}"
    if isinstance(value, np.generic):
        return str(value)
    if not isinstance(value, list | tuple | dict | set | frozenset):
        return "<function>" if type(value).__name__ == "function" else shorten(repr(value), 200)
    if depth >= _DEPTH:
        return "…"
    if isinstance(value, dict):
        items = [f"{_show(key, depth + 1)}: {_show(item, depth + 1)}" for key, item in islice(value.items(), _ITEMS)]
    else:
        items = [_show(item, depth + 1) for item in islice(value, _ITEMS)]
    opening, closing = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
    if len(value) > _ITEMS:
        items.append("…")
    return opening + ", ".join(items) + closing


def _array(array: np.ndarray, depth: int) -> str:
    if array.ndim > 2 or array.dtype.kind not in "biufc":
        return f"<array of {array.dtype}, shape {array.shape}>"
    if array.ndim == 0:
        return _show(array[()], depth)
    entry = "{:.6g}".format if array.dtype.kind in "fc" else str
    cut_short = array.shape[-1] > _COLUMNS
    more = ", …" if cut_short else ""
    rows = [f"[{', '.join(map(entry, row))}{more}]" for row in np.atleast_2d(array)[:_ROWS, :_COLUMNS].tolist()]
    if array.ndim == 2 and len(array) > _ROWS:
        rows.append("…")
        cut_short = True
    text = rows[0] if array.ndim == 1 else f"[{', '.join(rows)}]"
    return f"array({text}, shape={array.shape})" if cut_short else f"array({text})"
