"""What one side can do to an object that stays with the other."""

import operator
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from grader.sandbox.wire import MAX_ITEMS

# These hand the judge's operand to the student, so each needs the reference's precedent.
ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow")
WITH_OPERAND = (*ARITHMETIC, *(f"r{name}" for name in ARITHMETIC))


def as_data(value: Any) -> Any:
    """The plain data that an object stands for."""
    if hasattr(type(value), "__array__"):
        return np.asarray(value)
    if isinstance(value, tuple):  # of a class with methods of its own
        fields = getattr(value, "_fields", None)
        return namedtuple("Result", fields, rename=True)(*value) if fields else tuple(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return set(value)
    if isinstance(value, Iterable) or (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        return list(islice(value, MAX_ITEMS + 1))
    return float(value)


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: function(left, right)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "data": as_data,
    "enter": lambda value: value.__enter__(),
    "exit": lambda value: value.__exit__(None, None, None),
    "is_iterator": lambda value: isinstance(value, Iterator),
    "value": lambda value: value,
    **{each.__name__: each for each in (getattr, setattr, len, iter, next, str, repr, float, int, abs)},
    **{name: getattr(operator, name) for name in ("getitem", "setitem", "delitem", "neg", *ARITHMETIC)},
    **{f"r{name}": _reflected(getattr(operator, name)) for name in ARITHMETIC},
}
