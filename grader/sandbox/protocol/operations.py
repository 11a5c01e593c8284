"""What one side can do to an object that stays with the other."""

import copy
import operator
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from itertools import islice
from types import BuiltinMethodType, MethodType
from typing import Any, NamedTuple

import numpy as np

from grader.sandbox.protocol.wire import MAX_ITEMS

ARITHMETIC = (
    "add",
    "sub",
    "mul",
    "matmul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
)
IN_PLACE = tuple(f"i{name}" for name in ARITHMETIC)
WITH_OPERAND = (*ARITHMETIC, *(f"r{name}" for name in ARITHMETIC), "divmod", "rdivmod")
UNARY = ("str", "float", "int", "abs", "neg", "pos", "invert", "round")
ORDERINGS = ("lt", "le", "gt", "ge")
COMPARISONS = ("eq", "ne", *ORDERINGS)
REFLECTED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}  # as asked of the right side
QUESTIONS = (*COMPARISONS, "contains", "hash", "bool", "repr", "format")  # their answers are plain data
# These are handed the judge's operand, or could decide a test, so the reference's run must have done them too.
RESTRICTED = frozenset((*WITH_OPERAND, *IN_PLACE, *QUESTIONS))
# A handle has these only if its object does, so that `callable` and `isinstance(x, Iterable)` can be false.
OPTIONAL = ("call", "len", "iter", "next", "reversed", "getitem", "setitem", "delitem", "enter", "index")
# These too, but only an object that is known to have them; Python falls back on other methods without them.
RARE = ("complex", "bytes", "floor", "ceil", "trunc", "get", "set", "delete", "set_name")
ABOUT_COPIES = ("have_diverged", "changed_parts", "copied", "update_copies")  # these run no student code
NO_TESTS = ("method", *ABOUT_COPIES)  # the judge asks for these itself
DATACLASS_SETTINGS = ("init", "repr", "eq", "order", "unsafe_hash", "frozen")
_ENDINGS = (SystemExit, KeyboardInterrupt, GeneratorExit, BaseExceptionGroup)
ITSELF = "__self__"  # among an exception's attributes: the object that stays in the child
# What student code may do to an object of the test's that has these methods, beyond using its attributes.
PROTOCOLS = ("call", "iter", "next", "enter", "exit")  # to any: these are what it is for
SPECIALS = (
    *(*PROTOCOLS, *WITH_OPERAND, *IN_PLACE, *QUESTIONS, *UNARY),
    *("len", "reversed", "getitem", "setitem", "delitem", "index", "fspath", "get", "instancecheck"),
)


class ErrorParts(NamedTuple):
    """An exception of student code, as it is sent."""

    kind: Any
    text: str
    args: tuple[Any, ...]
    attributes: dict[str, Any]


class JudgeObject:
    """Stands in for an object of the test's own, such as a callback."""

    __slots__ = ("__dict__", "_ask", "_number")  # `functools.wraps` copies what is in `__dict__`

    _ask: Callable[..., Any]
    _number: int

    def __init__(self, ask: Callable[..., Any], number: int) -> None:
        object.__setattr__(self, "_ask", ask)  # has the judge do an operation to the object with a number
        object.__setattr__(self, "_number", number)

    def __deepcopy__(self, _: object) -> "JudgeObject":
        return self


def defined_specials(kind: type, names: Iterable[str]) -> list[str]:
    """Those of these special methods, named without underscores, that a class has from any base but `object`."""
    defined = {name: each for base in reversed(kind.__mro__[:-1]) for name, each in vars(base).items()}
    return [name for name in names if defined.get(f"__{name}__") is not None]


def special_methods(kind: type) -> list[str]:
    """Those that a class defines, of the ones that a handle needs to know about."""
    found = defined_specials(kind, (*OPTIONAL, *RARE, *ORDERINGS, "contains", "bool", "eq", "array", "float"))
    return found if kind.__hash__ is None else [*found, "hash"]


def is_exception(value: Any) -> bool:
    """Whether this is a class of exceptions that can cross: any but an exit, an interrupt and their like."""
    if not (issubclass(type(value), type) and issubclass(value, BaseException)):
        return False
    return issubclass(value, Exception) or not issubclass(value, _ENDINGS)


def identity_of(value: Any) -> object:
    """What tells an object from others. A method is made anew each time that it is read, but equals the last one."""
    if type(value) is MethodType:
        return id(value.__self__), id(value.__func__)
    return (id(value.__self__), value.__name__) if type(value) is BuiltinMethodType else id(value)


def as_data(value: Any) -> Any:
    """The plain data that an object stands for."""
    if hasattr(type(value), "__array__"):
        return np.asarray(value)
    if isinstance(value, tuple):  # of a class with methods of its own
        fields = getattr(value, "_fields", None)
        return namedtuple("Result", fields, rename=True)(*value) if fields else tuple(value)
    if isinstance(value, str):
        return str.__str__(value)  # `str` of an enum's member may be its name
    if plain := next((kind for kind in (int, complex) if isinstance(value, kind)), None):
        return plain(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return set(value)
    if isinstance(value, Iterable) or (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        return list(islice(value, MAX_ITEMS + 1))
    return float(value)


def _contents(value: Any) -> Any:
    """The built-in container to which a collection is equal."""
    return dict(value) if isinstance(value, Mapping) else set(value) if isinstance(value, Set) else list(value)


def _pickled(value: Any) -> bytes:
    import pickle

    return pickle.dumps(value)


def _unpickled(_: object, content: bytes) -> Any:
    import pickle

    return pickle.loads(content)


def _clone(estimator: Any, /, **parameters: Any) -> Any:
    made = type(estimator)(**parameters)
    kept = made.get_params(deep=False)
    for name, value in parameters.items():
        if kept[name] is not value:
            raise RuntimeError(f"Cannot clone the object, as its constructor does not keep the parameter {name}")
    return made


def _special(name: str) -> Callable[..., Any]:
    return lambda value, *args: getattr(type(value), f"__{name}__")(value, *args)


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: function(left, right)


def _comparison(name: str) -> Callable[[Any, Any], tuple[Any, ...]]:
    """A comparison that answers in a tuple, which is empty if the test's object, such as `approx`, must be asked."""

    def compare(value: Any, other: Any) -> tuple[Any, ...]:
        ask = getattr(type(value) if isinstance(other, JudgeObject) else operator, f"__{name}__")
        return () if (answer := ask(value, other)) is NotImplemented else (answer,)

    return compare


def _exit(value: Any, error: BaseException | None) -> bool:
    return bool(value.__exit__(None if error is None else type(error), error, None))


def _signature(value: Any) -> tuple[Any, ...]:
    """Each parameter's name and kind, and then what it has of a default and an annotation."""
    import inspect

    def given(**parts: Any) -> dict[str, Any]:
        return {name: part for name, part in parts.items() if part is not inspect.Parameter.empty}

    found = inspect.signature(value)
    parameters = [
        (each.name, int(each.kind), given(default=each.default, annotation=each.annotation))
        for each in found.parameters.values()
    ]
    return parameters, given(return_annotation=found.return_annotation)


def _fields(kind: Any) -> tuple[list[dict[str, Any]], dict[str, bool]]:
    """What is set in each of a dataclass's fields, and its own settings."""
    import dataclasses

    names = ("name", "type", "default", "default_factory", "init", "repr", "compare", "kw_only")
    fields = [
        {name: value for name in names if (value := getattr(each, name)) is not dataclasses.MISSING}
        for each in dataclasses.fields(kind)
    ]
    return fields, {name: getattr(kind.__dataclass_params__, name) for name in DATACLASS_SETTINGS}


def _binary(name: str) -> Any:
    return getattr(operator, f"__{name}__")


OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "convert": as_data,  # since the reference gave plain data
    "data": as_data,  # since the test wants an array
    "enter": lambda value: value.__enter__(),
    "exit": _exit,
    "signature": _signature,
    "fields": _fields,
    "contents": _contents,
    "namespace": lambda kind: dict(vars(kind)),
    "make": lambda _, kind, /, *args, **kwargs: kind(*args, **kwargs),
    "pickle": _pickled,  # the judge only keeps the bytes
    "unpickle": _unpickled,
    "rdivmod": _reflected(divmod),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "clone": _clone,
    "inherited": lambda value, kind, name: getattr(super(kind, value), name),
    "is_iterator": lambda value: isinstance(value, Iterator),
    "method": lambda kernel, name, *args: getattr(kernel, name)(*args),  # ours, and never a test's
    "value": lambda value: value,  # of a global
    "original": lambda value: value,  # the same, as it was before any patch
    **{
        each.__name__: each
        for each in (hasattr, getattr, setattr, delattr, dir, len, iter, next, reversed, float, int, abs)
    },
    **{each.__name__: each for each in (str, repr, format, bool, hash, round, divmod)},
    **{name: _comparison(name) for name in COMPARISONS},
    **{name: getattr(operator, name) for name in ("getitem", "setitem", "delitem", "contains")},
    **{name: getattr(operator, name) for name in ("neg", "pos", "invert", "index")},
    **{name: _binary(name) for name in (*ARITHMETIC, *IN_PLACE)},
    **{f"r{name}": _reflected(_binary(name)) for name in ARITHMETIC},
    **{name: _special(name) for name in RARE},
    "pow": pow,
}
