"""The judge's stand-ins for the student's classes. They are real classes, and handles are their instances.

So `type`, `isinstance` and `issubclass` need no help, and a test can derive a class of its own from one. That
subclass gets a twin in the child, which has its objects and calls the test's methods back.
"""

import collections.abc
import contextlib
import copy
import copyreg
import dataclasses
import functools
import numbers
import sys
from abc import ABC, ABCMeta
from collections.abc import Iterable
from enum import Enum, EnumType
from types import FunctionType
from typing import Any

from grader.sandbox.host.askers import is_a_checks
from grader.sandbox.host.handles import (
    ALWAYS_THERE,
    DATACLASS_ATTRIBUTES,
    Handle,
    Identity,
    class_of,
    forward,
    has_method,
    is_local,
    librarys_class,
    reduced,
    signature_of,
    special_methods,
)
from grader.sandbox.host.profile import Origin
from grader.sandbox.protocol.operations import DATACLASS_SETTINGS

_IDENTITY = "_remote_class"
_ASKED = ("__init__", "__doc__", "__members__", "__annotations__", "__match_args__", "__abstractmethods__")
_OF_ITS_DEFINITION = ("__dict__", "__slots__", "__bases__", "__new__")
_ABSTRACT = {
    f"{each.__module__}.{each.__name__}": each
    for each in (ABC, *(getattr(module, name) for module in (collections.abc, numbers) for name in module.__all__))
    if isinstance(each, ABCMeta)
}
_METHODS = (FunctionType, property, classmethod, staticmethod)
_NOT_FOR_THE_TWIN = (
    *("__module__", "__qualname__", "__classcell__", "__slots__", "__dict__", "__weakref__", "__new__"),
    # What the compiler adds to a class from Python 3.12 on.
    *("__classdictcell__", "__firstlineno__", "__static_attributes__", "__annotate_func__", "__annotations_cache__"),
)
_attribute = type.__getattribute__


class ClassHandle(type):
    """The class of a stand-in for a student's class, and of a test's subclass of one."""

    _remote_type = "class"

    def __new__(mcs, name: str, bases: tuple[type, ...], space: dict[str, Any], **keywords: Any) -> "ClassHandle":
        if _IDENTITY in space:
            return type.__new__(mcs, name, bases, space)
        return _subclass(mcs, name, bases, space, keywords)

    @property
    def _remote(cls) -> Identity:
        identity: Identity = _attribute(cls, _IDENTITY)
        return identity

    def __getattribute__(cls, name: str) -> Any:
        if name == "__signature__":
            return signature_of(cls)
        if name in DATACLASS_ATTRIBUTES:
            return _as_dataclass(cls)[name]
        if name in _OF_ITS_DEFINITION and is_a_checks(sys._getframe(1)) and not cls._remote.make:
            return _definition(cls, name)
        if name in ALWAYS_THERE and not _is_a_tests_method(cls, name) and not has_method(cls, name):
            raise AttributeError(name)
        if (is_local(name) and name not in _ASKED) or _is_a_tests_method(cls, name):
            return _attribute(cls, name)
        return cls._remote.owner.operate(cls, "getattr", name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if cls._remote.make:
            type.__setattr__(cls, name, value)
        elif name in vars(cls) and vars(cls)[name] is value:  # a patch puts back what it found here
            return cls._remote.owner.patches.delete(cls, name)
        if isinstance(value, _METHODS) or callable(value) or not name.startswith("__"):
            cls._remote.owner.patches.set(cls, name, value)
        return None

    def __delattr__(cls, name: str) -> None:
        if cls._remote.make and name in vars(cls):
            type.__delattr__(cls, name)
        cls._remote.owner.patches.delete(cls, name)

    def __instancecheck__(cls, instance: Any) -> bool:
        return super().__instancecheck__(instance) or ClassHandle.__eq__(cls, type(instance)) is True

    def __eq__(cls, other: object) -> bool:
        """Equal itself, or the class in which its named tuples cross as data, which has only its name."""
        if type(other) is type and issubclass(other, tuple):
            return f"{other.__module__}.{other.__name__}" == cls._remote.class_name
        return True if cls is other else NotImplemented

    def __dir__(cls) -> list[str]:
        return Handle.__dir__(cls)  # type: ignore[arg-type]

    __hash__ = type.__hash__
    __call__ = forward("call")


class _EnumHandle(ClassHandle, EnumType):
    """The class of an enum's stand-in, which derives from Enum but has no members of its own."""

    def __getattr__(cls, name: str) -> Any:
        raise AttributeError(name)

    def __contains__(cls, member: object) -> bool:
        return any(each is member for each in cls)

    __iter__, __len__, __getitem__, __reversed__ = map(forward, ("iter", "len", "getitem", "reversed"))


def class_handle(identity: Identity, bases: list[type], classes: list[str], methods: frozenset[str]) -> ClassHandle:
    """Make the stand-in for a class. `classes` names it and all its bases; `methods` are its special ones."""
    module, _, name = identity.class_name.rpartition(".")
    space = special_methods(methods) | {
        _IDENTITY: identity,
        "_remote_methods": methods,
        "_remote_ancestors": classes,
        "__module__": module,
        "__class_getitem__": classmethod(lambda kind, _: kind),
    }
    if "enum.Enum" in classes:
        return _EnumHandle(name, (*(bases or [Handle]), Enum), space)
    made = ClassHandle(name, tuple(bases) or (Handle,), space)
    for each in _ABSTRACT.keys() & classes:
        _ABSTRACT[each].register(made)  # type: ignore[arg-type]
    return made


copyreg.pickle(ClassHandle, reduced)
copyreg.pickle(_EnumHandle, reduced)


def _definition(kind: ClassHandle, name: str) -> Any:
    """What the student's class has itself, where its stand-in has something else."""
    if name == "__dict__":
        return kind._remote.owner.operate(kind, "namespace")
    if name == "__bases__":
        return tuple(object if each is Handle else each for each in _attribute(kind, name))
    return kind._remote.owner.operate(kind, "getattr", name)


def is_subclass(kind: Any, bases: Any, /) -> bool:
    """The `issubclass` of the checks. It also finds the library's classes that `isinstance` finds for a handle."""
    names = getattr(kind, "_remote_ancestors", ()) if isinstance(kind, ClassHandle) else ()
    return issubclass(kind, bases) or any(issubclass(each, bases) for each in map(librarys_class, names) if each)


def is_of_a_tests_subclass(value: Any) -> bool:
    """Whether this is an object of a class that a test has derived from the student's."""
    kind = type(value)
    return isinstance(kind, ClassHandle) and kind._remote.make is not None


def _subclass(
    meta: type[ClassHandle], name: str, bases: tuple[type, ...], space: dict[str, Any], keywords: dict[str, Any]
) -> ClassHandle:
    students = tuple(each for each in bases if isinstance(each, ClassHandle))
    first = students[0]._remote
    identity = Identity(first.owner, -1, [Origin(name)], first.root, generation=-1)
    identity.class_name = f"{students[0].__module__}.{name}"
    inherited = {each for base in students for each in dir(base)}
    members = _members(bases, inherited) | space
    if annotate := members.get("__annotate_func__"):  # from Python 3.14, annotations are worked out when asked for
        with contextlib.suppress(NameError):
            members["__annotations__"] = annotate(1)
    members = {key: value for key, value in members.items() if key not in _NOT_FOR_THE_TWIN}
    identity.make = lambda: first.owner.operate(students[0], "subclass", name, students, members, **keywords)
    names = [each for each in {*inherited, *members} if each in members or each == "__init__" or not is_local(each)]
    made: ClassHandle
    bridge = {each: _Inherited(lambda: made, each) for each in names if each != "__doc__"}
    bridge |= {_IDENTITY: identity, "__slots__": (), "__getattribute__": _twins_attribute}  # type: ignore[dict-item]
    if "__eq__" in bridge:
        bridge.setdefault("__hash__", None)  # type: ignore[arg-type]
    bases = tuple(meta(name, (each,), dict(bridge)) if isinstance(each, ClassHandle) else each for each in bases)
    made = type.__new__(meta, name, bases, space | {_IDENTITY: identity, "__slots__": ()})
    with contextlib.suppress(Exception):  # then only the checks that use it fail
        first.owner.operate(made, "getattr", "__name__")  # now, for an `__init_subclass__` of the student's
    return made


def _members(bases: tuple[type, ...], inherited: set[str]) -> dict[str, Any]:
    """What a subclass gets from the test's own classes among its bases."""
    found: dict[str, Any] = {}
    hidden: set[str] = set()
    for base in bases:
        if isinstance(base, ClassHandle):
            hidden = inherited
            continue
        for each in base.__mro__[:-1]:
            found = {name: value for name, value in vars(each).items() if name not in hidden} | found
    return found


class _Inherited:
    """What `super()` finds in a test's subclass: the attribute that its twin inherits."""

    def __init__(self, subclass: Any, name: str) -> None:
        self._subclass = subclass
        self._name = name

    def __get__(self, instance: Any, kind: Any) -> Any:
        target = kind if instance is None else instance
        return target._remote.owner.operate(target, "inherited", self._subclass(), self._name)


def _twins_attribute(self: Handle, name: str) -> Any:
    if name == "__class__":
        return class_of(self, sys._getframe(1))
    if is_local(name) or _is_a_tests_method(type(self), name):
        return object.__getattribute__(self, name)
    raise AttributeError(name)  # which leads to `Handle.__getattr__`


def _is_a_tests_method(kind: type, name: str) -> bool:
    if not kind._remote.make:  # type: ignore[attr-defined]
        return False
    owner = next((each for each in kind.__mro__ if name in vars(each)), Handle)
    return owner is not Handle and isinstance(vars(owner)[name], _METHODS)


def _as_dataclass(kind: ClassHandle) -> dict[str, Any]:
    """What `dataclasses.fields`, `asdict` and `replace` need of a class."""
    template = _template()
    try:
        given, settings = kind._remote.owner.operate(kind, "fields")
    except TypeError:
        raise AttributeError("__dataclass_fields__") from None
    fields = [_changed(template.__dataclass_fields__["x"], each, dataclasses.Field.__slots__) for each in given]
    return {
        "__dataclass_fields__": {each.name: each for each in fields},
        "__dataclass_params__": _changed(template.__dataclass_params__, settings, DATACLASS_SETTINGS),
    }


def _changed(template: Any, values: dict[str, Any], names: Iterable[str]) -> Any:
    made = copy.copy(template)
    for name in names:
        if name in values and not name.startswith("_"):
            setattr(made, name, values[name])
    return made


@functools.cache
def _template() -> Any:
    return dataclasses.make_dataclass("Template", ["x"], repr=False)
