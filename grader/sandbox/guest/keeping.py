"""Keeps the objects that stay in the child, and describes them. `host/objects.py` is the other side."""

import contextlib
import importlib
import sys
from collections.abc import Callable, Container
from enum import Enum
from types import FunctionType, ModuleType, new_class
from typing import Any

from msgspec import msgpack

from grader.sandbox.guest.describing import class_names, error_parts
from grader.sandbox.guest.patches import StandingPatches
from grader.sandbox.protocol.messages import THE_MODULE, Ref, clean
from grader.sandbox.protocol.operations import ITSELF, ErrorParts, identity_of, is_exception, special_methods


class Staying:
    """Has a value described as an object that stays here, though as a rule its kind is sent."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Kept:
    """The objects for which the judge has a handle. `judges_number` tells those that are the test's anyway."""

    def __init__(
        self, module: ModuleType, own_modules: Container[str], judges_number: Callable[[Any], int | None]
    ) -> None:
        self.patches = StandingPatches()
        self._module = module
        self._own_modules = own_modules
        self._judges_number = judges_number
        self._objects: list[Any] = []
        self._numbers: dict[object, int] = {}
        self._classes: dict[int, bytes] = {}  # their descriptions by number, encoded once for all their objects
        self._hashed: set[int] = set()  # the ids of those whose hash the judge has asked for

    def find(self, ref: Ref) -> Any:
        """The object that the judge means."""
        if isinstance(ref, int):
            return self._objects[ref]
        if ref == THE_MODULE:
            return self._module
        module, is_path, path = ref.rpartition(":")
        if not is_path:
            return self.patches.original(self._module, ref)
        first, *rest = path.split(".")
        found = self._global(importlib.import_module(module), first)
        for name in rest:
            found = getattr(found, name)
        return found

    def is_own_class(self, value: Any) -> bool:
        """Whether this is a class of the student's, other than an exception's."""
        is_class = issubclass(type(value), type) and not issubclass(value, BaseException)
        return is_class and clean(value.__module__, 400) in self._own_modules

    def describe(self, value: Any) -> tuple[Any, ...]:
        """Describe an object that stays here."""
        if (number := self._judges_number(value)) is not None:
            return "yours", number
        if is_exception(value):
            bases = [each for each in value.__bases__ if is_exception(each)] if value.__module__ != "builtins" else []
            return "exception", class_names(value)[0], bases
        if self.is_own_class(value):
            return "class", self._describe_class(value)
        if type(value) is Staying:
            value = value.value
        elif is_exception(type(value)):
            return "error", tuple(self.error_parts(value))
        kind = type(value)
        if self.is_own_class(kind):
            path = self._path(kind) if isinstance(value, Enum) else ""
            is_member = path and kind.__members__.get(value.name) is value
            ref = f"{path}.{value.name}" if is_member else self._number(value)
            return "instance", ref, self._describe_class(kind), self._hash_if_wanted(value)
        class_name = class_names(value)[0] if isinstance(value, type) else ""
        names = self._names_of(value) if kind is FunctionType else []
        return "mine", self._number(value), class_names(kind), special_methods(kind), class_name, names

    def error_parts(self, error: BaseException) -> ErrorParts:
        """An exception, for the judge to rebuild. One of the student's own classes also stays here, for its methods."""
        parts = error_parts(error)
        if isinstance(error.__cause__, Exception):
            parts.attributes["__cause__"] = error.__cause__
        if clean(type(error).__module__, 400) in self._own_modules:
            parts.attributes[ITSELF] = Staying(error.with_traceback(None))  # frames would keep all their variables
        return parts

    def subclass(self, first: type, name: str, bases: tuple[type, ...], space: dict[str, Any], **keywords: Any) -> int:
        """Make the class of which a test's subclass makes its objects, and return its number."""
        members = space | {"__module__": first.__module__}
        return self._number(new_class(name, bases, keywords, lambda namespace: namespace.update(members)))

    def hash_of(self, value: Any) -> int:
        """An object's hash. From now on it is sent with the object, or a dict would cost one request for each key."""
        self._hashed.add(id(value))
        return hash(value)

    def _hash_if_wanted(self, value: Any) -> int | None:
        with contextlib.suppress(Exception):  # the judge will ask, and get the error
            return hash(value) if id(value) in self._hashed else None
        return None

    def _describe_class(self, kind: type) -> bytes:
        if (number := self._number(kind)) not in self._classes:
            bases = tuple(self._describe_class(each) for each in kind.__bases__ if self.is_own_class(each))
            ref = self._path(kind) or number
            self._classes[number] = msgpack.encode((ref, class_names(kind), special_methods(kind), bases))
        return self._classes[number]

    def _path(self, kind: type) -> str:
        """The name under which another process would find the same class, or ""."""
        found: Any = sys.modules.get(kind.__module__)
        first, *rest = kind.__qualname__.split(".")
        try:
            found = self._global(found, first)
            for name in rest:
                found = getattr(found, name)
        except AttributeError:
            return ""
        return f"{kind.__module__}:{kind.__qualname__}" if found is kind else ""

    def _global(self, module: ModuleType, name: str) -> Any:
        if module is self._module or module.__name__ not in self._own_modules or self._module.__name__:
            return self.patches.original(module, name)
        try:  # a package's globals are patched under their dotted names
            return self.patches.original(self._module, f"{module.__name__}.{name}")
        except AttributeError:
            return getattr(module, name)

    def _names_of(self, function: FunctionType) -> list[str]:
        """The globals that hold this function."""
        if "<" in function.__qualname__ and not hasattr(function, "__wrapped__"):
            return []  # made on the spot, so not worth the search
        found = [name for name, value in vars(self._module).items() if value is function]
        return [name for name in found[:5] if self.patches.original(self._module, name) is function]

    def _number(self, value: Any) -> int:
        if (key := identity_of(value)) not in self._numbers:
            self._numbers[key] = len(self._objects)
            self._objects.append(value)
        return self._numbers[key]
