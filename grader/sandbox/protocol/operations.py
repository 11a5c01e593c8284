"""What one side can do to an object that stays with the other."""

import operator
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, Literal

import numpy as np

from grader.sandbox.protocol.wire import MAX_ITEMS

ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow")
IN_PLACE = tuple(f"i{name}" for name in ARITHMETIC)
WITH_OPERAND = (*ARITHMETIC, *(f"r{name}" for name in ARITHMETIC))
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
REFLECTED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}  # as asked of the right side
QUESTIONS = (*COMPARISONS, "contains", "hash", "bool", "repr", "format")  # their answers are plain data
# These are handed the judge's operand, or could decide a test, so the reference's run must have done them too.
RESTRICTED = frozenset((*WITH_OPERAND, *IN_PLACE, *QUESTIONS))
# A handle has these only if its object does, so that `callable` and `isinstance(x, Iterable)` can be false.
OPTIONAL = ("call", "len", "iter", "next", "reversed", "getitem", "setitem", "delitem", "enter")
# The one operation, if any, that student code may do to an object of the test's.
Permitted = Literal["call", "next", "getattr", ""]


class JudgeObject:
    """Stands in for an object of the test's own, such as a callback."""

    def __init__(self, ask: Callable[..., Any], number: int) -> None:
        self._ask = ask  # has the judge do an operation to the object with a number
        self._number = number

    def __deepcopy__(self, _: object) -> "JudgeObject":
        return self


def special_methods(kind: type) -> list[str]:
    """Those that a class defines, of the ones that a handle needs to know about."""
    defined = {name: each for base in reversed(kind.__mro__[:-1]) for name, each in vars(base).items()}
    found = [
        name
        for name in (*OPTIONAL, "contains", "bool", "eq", "array", "float")
        if defined.get(f"__{name}__") is not None
    ]
    return found if kind.__hash__ is None else [*found, "hash"]


def as_data(value: Any) -> Any:
    """The plain data that an object stands for."""
    if hasattr(type(value), "__array__"):
        return np.asarray(value)
    if isinstance(value, tuple):  # of a class with methods of its own
        fields = getattr(value, "_fields", None)
        return namedtuple("Result", fields, rename=True)(*value) if fields else tuple(value)
    if plain := next((kind for kind in (str, int, complex) if isinstance(value, kind)), None):
        return plain(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return set(value)
    if isinstance(value, Iterable) or (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        return list(islice(value, MAX_ITEMS + 1))
    return float(value)


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: function(left, right)


def _comparison(name: str) -> Callable[[Any, Any], tuple[Any, ...]]:
    """Gives the answer in a tuple, which is empty if the test's own object has to be asked, as `approx` does."""

    def compare(value: Any, other: Any) -> tuple[Any, ...]:
        ask = getattr(type(value) if isinstance(other, JudgeObject) else operator, f"__{name}__")
        return () if (answer := ask(value, other)) is NotImplemented else (answer,)

    return compare


OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "convert": as_data,  # since the reference gave plain data
    "data": as_data,  # since the test wants an array
    "enter": lambda value: value.__enter__(),
    "exit": lambda value: value.__exit__(None, None, None),
    "is_iterator": lambda value: isinstance(value, Iterator),
    "value": lambda value: value,
    **{each.__name__: each for each in (getattr, setattr, len, iter, next, reversed, float, int, abs)},
    **{each.__name__: each for each in (str, repr, format, bool, hash)},
    **{name: _comparison(name) for name in COMPARISONS},
    **{name: getattr(operator, name) for name in ("getitem", "setitem", "delitem", "contains", "neg")},
    **{name: getattr(operator, name) for name in (*ARITHMETIC, *IN_PLACE)},
    **{f"r{name}": _reflected(getattr(operator, name)) for name in ARITHMETIC},
}
