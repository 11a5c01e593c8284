"""Gives student code limited use of the test's own objects. `guest/callbacks.py` is the other side.

A library's objects are copied over. Callables, iterators and the test's own objects stay, and allow one operation
each, so that no attribute leads from them to the test's secrets.
"""

import io
import pickle
import sys
from collections.abc import Callable, Collection, Iterator
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.operations import WITH_OPERAND, Permitted

_OPERATORS = [f"__{name}__" for name in (*WITH_OPERAND, "call", "len", "iter", "getitem")]


class _Exposed(NamedTuple):
    value: Any
    operation: Permitted


class Callbacks:
    """The test's objects that one student's code has been passed, by number."""

    def __init__(self, libraries: Collection[str], returned: Callable[[Any], tuple[Any, ...] | None]) -> None:
        self._libraries = libraries
        self._returned = returned  # describes an object that is the student's anyway
        self._exposed: list[_Exposed] = []
        self._numbers: dict[int, int] = {}  # so that an object which is passed twice equals itself

    def describe(self, value: Any) -> tuple[Any, ...]:
        """Describe to the child a value that is not plain data: by number if it stays here, or else as a pickle."""
        if reference := self._reference(value):
            return reference
        buffer = io.BytesIO()
        pickler = _Pickler(buffer)
        pickler.reference = self._reference
        try:
            pickler.dump(value)
        except (pickle.PicklingError, TypeError, AttributeError):
            return self._expose(value, "")
        if isinstance(value, np.random.Generator) and hasattr(value.bit_generator, "jumped"):
            # The next call must get other numbers, but a state from the child would let it choose later inputs.
            value.bit_generator.state = value.bit_generator.jumped().state
        return "pickled", buffer.getvalue()

    def find(self, number: Any) -> Any:
        """The object with this number. Raises Junk if there is none."""
        return self._entry(number).value

    def operate(self, operation: str, number: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Do what the child asks of an object. Raises Junk if that is not permitted."""
        value, allowed = self._entry(number)
        if operation != allowed or not allowed:
            raise Junk
        if operation == "call":
            return value(*args, **kwargs)
        if operation == "next":
            return next(value)
        if len(args) != 1 or type(args[0]) is not str or (args[0].startswith("_") and args[0] not in _OPERATORS):
            raise Junk
        return getattr(value, args[0])

    def _entry(self, number: Any) -> _Exposed:
        if type(number) is not int or not 0 <= number < len(self._exposed):
            raise Junk
        return self._exposed[number]

    def _reference(self, value: Any) -> tuple[Any, ...] | None:
        """Describe an object that must not be copied."""
        if returned := self._returned(value):
            return returned
        is_standard = type(value).__module__.partition(".")[0] in sys.stdlib_module_names
        if callable(value) and hasattr(type(value), "__matmul__") and not is_standard:
            return self._expose(value, "getattr")  # a linear operator, which is more than a function
        if callable(value):
            return None if self._is_library_global(value) else self._expose(value, "call")
        if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
            return self._expose(value, "next")
        if isinstance(value, ModuleType):
            return self._expose(value, "")
        if self._in_library(type(value).__module__):
            return None
        from_pytest = type(value).__module__.startswith(("_pytest", "pluggy", "grader"))
        return self._expose(value, "" if from_pytest else "getattr")

    def _expose(self, value: Any, operation: Permitted) -> tuple[Any, ...]:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._exposed)
            self._exposed.append(_Exposed(value, operation))
        defined = {name for kind in type(value).__mro__ for name in vars(kind)} if operation == "getattr" else ()
        return "mine", self._numbers[id(value)], operation, tuple(name for name in _OPERATORS if name in defined)

    def _in_library(self, module: str) -> bool:
        top = module.partition(".")[0]
        return top in sys.stdlib_module_names or top in self._libraries

    def _is_library_global(self, value: Any) -> bool:
        module = getattr(value, "__module__", None) or ""
        home = sys.modules.get(module)
        return self._in_library(module) and getattr(home, getattr(value, "__name__", ""), None) is value


class _Pickler(pickle.Pickler):
    reference: Callable[[Any], tuple[Any, ...] | None]

    def persistent_id(self, value: Any) -> Any:
        return self.reference(value)
