"""Describes the test's own objects to the child, and says what student code may do with each.

A library's objects are copied over. The rest stay, and no attribute leads from them to the test's secrets or to the
records of its mocks. `guest/callbacks.py` is the other side.
"""

import inspect
import io
import os
import pickle
import sys
from collections import abc
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from pathlib import Path
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FrameType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    TracebackType,
)
from typing import Any, NamedTuple

import numpy as np

from grader.sandbox.host.classes import ClassHandle
from grader.sandbox.host.copies import Copies
from grader.sandbox.host.errors import FRAMEWORKS, OUR_ATTRIBUTES, students_name
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.messages import clean
from grader.sandbox.protocol.operations import COMPARISONS, PROTOCOLS, SPECIALS, defined_specials, identity_of

_INNER_WORKINGS = (FrameType, TracebackType, CodeType, CellType, ModuleType)
_KINDS = (
    *(io.TextIOBase, io.BufferedIOBase, io.RawIOBase),
    *(list, dict, set),
    *(abc.MutableMapping, abc.Mapping, abc.MutableSequence, abc.Sequence, abc.MutableSet, abc.Set),
)
_NAMED = (type, MethodType, BuiltinMethodType, MethodDescriptorType)
_IDLE = {
    *("__module__", "__doc__", "__dict__", "__weakref__", "__firstlineno__", "__static_attributes__"),
    *("__new__", "__init__", "__getattribute__", "__setattr__", "__delattr__", "__reduce__", "__replace__"),
    *("__repr__", "__hash__", "__contains__", *(f"__{name}__" for name in COMPARISONS)),
    "__slotnames__",
}
_HOLDERS = (dict, list, tuple)
_MAX_LEVELS = 10
_LABELS = ("__name__", "__qualname__", "__doc__", "__module__")


class Access(Enum):
    """How much of an object student code can reach."""

    NONE = auto()  # it can only be passed around
    USE = auto()  # a function or an iterator; of its attributes, only those that the reference used
    PUBLIC = auto()  # its public attributes and its special methods


class Exposed(NamedTuple):
    """An object that student code has been passed."""

    value: Any
    access: Access
    specials: tuple[str, ...]  # the special methods that it may call


class Exposure:
    """The test's objects that one student's code has been passed, by number."""

    def __init__(
        self, libraries: Collection[str], returned: Callable[[Any], tuple[Any, ...] | None], copies: Copies
    ) -> None:
        self._copies = copies
        self._libraries = libraries
        self._returned = returned  # describes an object that is the student's anyway
        self._exposed: list[Exposed] = []
        self._numbers: dict[object, int] = {}  # so that an object which is passed twice equals itself

    def describe(self, value: Any) -> tuple[Any, ...]:
        """Describe to the child a value that is not plain data: by number if it stays here, or else as a pickle."""
        if reference := self._reference(value):
            return reference
        if _is_a_namespace(type(value)) and _is_shallow(value):
            return "namespace", self._number(value, Access.NONE), type(value), vars(value)
        buffer = io.BytesIO()
        pickler = _Pickler(buffer)
        pickler.reference = self._reference
        try:
            pickler.dump(value)
        except (pickle.PicklingError, TypeError, AttributeError):
            return self._expose(value, Access.PUBLIC)
        if isinstance(value, np.random.Generator) and hasattr(value.bit_generator, "jumped"):
            # The next call must get other numbers, but a state from the child would let it choose later inputs.
            value.bit_generator.state = value.bit_generator.jumped().state
            return "pickled", buffer.getvalue()
        if type(value) is object or self._is_library_global(value):  # nothing in it can change, so it can come back
            return "same", self._number(value, Access.NONE), buffer.getvalue()
        return "pickled", buffer.getvalue(), *self._copies.send(value, dict(pickler.memo.copy().values()))

    def find(self, number: Any) -> Exposed:
        """The object with this number. Raises Junk if there is none."""
        if type(number) is not int or not 0 <= number < len(self._exposed):
            raise Junk
        return self._exposed[number]

    def _reference(self, value: Any) -> tuple[Any, ...] | None:
        """Describe an object that must not be copied."""
        if returned := self._returned(value):
            return returned
        if place := self._copies.place_of(value):
            return "copied", *place
        kind: type = type(value)
        if issubclass(kind, BaseException):
            return self._error(value)
        if issubclass(kind, type) and issubclass(value, BaseException):
            return self._error_class(value)
        if is_mock(value):
            return self._expose(value, Access.PUBLIC)
        if kind in (property, classmethod, staticmethod):
            functions = (value.fget, value.fset, value.fdel) if kind is property else (value.__func__,)
            return "descriptor", kind.__name__, functions
        if issubclass(kind, ModuleType) and (self.in_library(value.__name__) or kind.__module__.startswith("grader.")):
            return "module", value.__name__
        if issubclass(kind, _INNER_WORKINGS):
            return self._expose(value, Access.NONE)
        if callable(value):
            is_operator = hasattr(kind, "__matmul__") and _top(kind) not in sys.stdlib_module_names
            if self._is_library_global(value) and not is_operator:
                return None
            is_more = is_operator or (issubclass(kind, type) and _top(value) not in FRAMEWORKS)
            return self._expose(value, Access.PUBLIC if is_more else Access.USE)
        if _top(kind) in FRAMEWORKS and issubclass(kind, os.PathLike):  # pytest's `tmpdir`
            return "pickled", pickle.dumps(Path(value))
        if _top(kind) in FRAMEWORKS:
            return self._expose(value, Access.NONE)
        if issubclass(kind, io.IOBase):
            return self._expose(value, Access.PUBLIC)
        if issubclass(kind, Iterator):
            return self._expose(value, Access.USE)
        return None if self.in_library(kind.__module__) else self._expose(value, Access.PUBLIC)

    def _expose(self, value: Any, access: Access) -> tuple[Any, ...]:
        number = self._number(value, access)
        if access is Access.NONE:
            return "opaque", number
        kind = type(value)
        specials = self._exposed[number].specials
        labels = _LABELS if kind is FunctionType else ("__name__",) if issubclass(kind, _NAMED) else ()
        named = {label: getattr(value, label, "callback") for label in labels} or {"__name__": "callback"}
        return "object", number, kind.__name__, specials, _poses_as(value), tuple(named.items())

    def _number(self, value: Any, access: Access) -> int:
        if (key := identity_of(value)) not in self._numbers:
            self._numbers[key] = len(self._exposed)
            offered = {Access.NONE: (), Access.USE: PROTOCOLS, Access.PUBLIC: SPECIALS}[access]
            self._exposed.append(Exposed(value, access, tuple(defined_specials(type(value), offered))))
        return self._numbers[key]

    def _error(self, error: BaseException) -> tuple[Any, ...]:
        ours = ("_", *OUR_ATTRIBUTES)
        attributes = tuple((name, value) for name, value in vars(error).items() if not name.startswith(ours))
        args = error.args
        if isinstance(error, OSError) and error.filename is not None:
            args = (*args, error.filename)
        return "error", self._number(error, Access.NONE), type(error), clean(error, 4000), args, attributes

    def _error_class(self, kind: type[BaseException]) -> tuple[Any, ...] | None:
        if name := students_name(kind):
            return "your_error", name
        if self._is_library_global(kind):
            return None
        bases = tuple(each for each in kind.__bases__ if issubclass(each, BaseException))
        return "error_class", self._number(kind, Access.NONE), kind.__module__, kind.__qualname__, bases

    def in_library(self, module: str) -> bool:
        """Whether a module is Python's or one of the course's libraries, and no test framework's."""
        top = module.partition(".")[0]
        return (top in sys.stdlib_module_names or top in self._libraries) and top not in FRAMEWORKS

    def _is_library_global(self, value: Any) -> bool:
        module = getattr(value, "__module__", None) or ""
        home = sys.modules.get(module)
        return self.in_library(module) and getattr(home, getattr(value, "__name__", ""), None) is value


def is_mock(value: Any) -> bool:
    """Whether this is one of `unittest.mock`'s."""
    mock = sys.modules.get("unittest.mock")
    return mock is not None and issubclass(type(value), mock.NonCallableMock)


def is_frameworks(value: Any, name: str) -> bool:
    """Whether an attribute comes from unittest, pytest or Python's classes, as a mock's `reset_mock` does."""
    classes = [*type(value).__mro__, *(value.__mro__ if issubclass(type(value), type) else ())]
    # Each mock has a class of its own, on which a test may put properties.
    inherited = classes[1:] if is_mock(value) else classes
    is_a_record = is_mock(value) and (name == "method_calls" or name.startswith(("_mock", "_spec")))
    return is_a_record or any(name in vars(each) and (each is type or _top(each) in FRAMEWORKS) for each in inherited)


def parameters_of(function: Any) -> tuple[tuple[str, int, bool], ...]:
    """Each parameter's name and kind, and whether it has a default. The default itself may be a secret."""
    found = inspect.signature(function).parameters.values()
    return tuple((each.name, int(each.kind), each.default is not each.empty) for each in found)


def _poses_as(value: Any) -> type | None:
    """The class that `isinstance` should find in the child: a kind of file or of collection, or a mock's `spec`."""
    if is_mock(value):
        return value.__class__ if isinstance(value.__class__, ClassHandle) else None
    return next((each for each in _KINDS if issubclass(type(value), each)), None)


def _is_a_namespace(kind: type) -> bool:
    """Whether a class's objects only hold attributes, and do nothing with them that could be misused."""
    members = [name for base in kind.__mro__[:-1] for name in vars(base)]
    is_idle = all(name in _IDLE or (name[0] == "_" and not name.startswith("__")) for name in members)
    return is_idle and "__dict__" in members


def _is_shallow(namespace: Any) -> bool:
    """Whether it can cross as data does, which may not be nested deep."""
    level = [namespace]
    for _ in range(_MAX_LEVELS):
        holders = [vars(each) if _is_a_namespace(type(each)) else each for each in level]
        holders = [each.values() if type(each) is dict else each for each in holders if type(each) in _HOLDERS]
        inside = {id(item): item for each in holders for item in each if type(item) not in (int, float, str)}
        if not (level := list(inside.values())):
            return True
    return False


def _top(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


class _Pickler(pickle.Pickler):
    reference: Callable[[Any], tuple[Any, ...] | None]

    def persistent_id(self, value: Any) -> Any:
        return self.reference(value)
