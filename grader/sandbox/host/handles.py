"""The judge's stand-ins for objects that stay in the student's process."""

import contextlib
import functools
import inspect
import io
import operator
import re
import sys
import weakref
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from types import CodeType, FrameType, FunctionType, GeneratorType, MethodType
from typing import Any, NoReturn, Protocol

import numpy as np
from msgspec import Struct

from grader.sandbox.host.askers import is_a_checks, is_ours, reads_an_attribute
from grader.sandbox.host.patches import StandingPatches
from grader.sandbox.host.profile import Origin
from grader.sandbox.protocol.messages import Ref
from grader.sandbox.protocol.operations import COMPARISONS, IN_PLACE, OPTIONAL, ORDERINGS, RARE, UNARY, WITH_OPERAND

_FORWARDED_DUNDERS = (
    *("__name__", "__qualname__", "__dict__", "__version__", "__annotations__"),
    *("__code__", "__defaults__", "__kwdefaults__", "__func__", "__self__", "__wrapped__", "__closure__"),
    *("__sklearn_clone__", "__sklearn_tags__", "__sklearn_is_fitted__"),
)
# `inspect` tells these by `isinstance`. No data can pass for one.
_INSPECTED = {f"builtins.{each.__name__}": each for each in (GeneratorType, FunctionType, MethodType, CodeType)}
# `isinstance` in a check finds these too, among the bases of an object that stayed behind.
_BASES: dict[str, type] = {
    f"{each.__module__}.{each.__name__}": each
    for each in (
        *(list, tuple, dict, set, frozenset, str, int, float, OrderedDict, defaultdict, deque),
        *(property, staticmethod, classmethod, map, filter, zip, enumerate, functools.partial),
        *(re.Pattern, re.Match, io.StringIO, io.BytesIO),
    )
}
_BASES |= {f"_io._{each.__name__}": each for each in (io.TextIOBase, io.BufferedIOBase, io.RawIOBase, io.IOBase)}
_COLLECTIONS = {
    *("builtins.dict_keys", "builtins.dict_items", "builtins.mappingproxy"),
    *("collections.abc.Set", "collections.abc.Mapping", "collections.UserList"),
}
_EXTENDED = (tuple, list, dict, set, str, int, float)
# A handle has these, whether or not its object does.
ALWAYS_THERE = frozenset(f"__{name}__" for name in (*UNARY, *WITH_OPERAND, *IN_PLACE, "bool", "contains", "exit"))
_NOT_THE_HANDLES = ALWAYS_THERE | {"__class__", "__init__", "__module__"}  # these are asked about its object
DATACLASS_ATTRIBUTES = ("__dataclass_fields__", "__dataclass_params__")
_BELIEVED = ("sklearn.", "matplotlib.", "mpl_toolkits.")  # no data can pass for an object of theirs
PYTEST_PROBES = ("_pytest", "_mock", "pytestmark")


class Owner(Protocol):
    """What a stand-in needs of its `Remote`."""

    patches: StandingPatches
    objects: Any  # its `Objects`

    def may(self, permission: str) -> bool: ...
    def operate(self, handle: Any, operation: str, /, *args: Any, **kwargs: Any) -> Any: ...


class Identity(Struct):
    """What the judge knows of a handle."""

    owner: Owner
    ref: Ref
    origins: list[Origin]  # the latest first; one solution may return an object again where another makes a new one
    root: str  # the student's global that it goes back to
    generation: int = 0  # which of the student's processes holds it
    classes: list[str] = []
    methods: frozenset[str] = frozenset(OPTIONAL) - {"index"}  # the special ones that its class defines
    class_name: str = ""  # if it is itself a class
    is_key: bool = False  # it came back as a member of a set or a key of a dict
    sent_hash: int | None = None  # that came with it the last time
    is_member: bool = False  # of an enum, and so known by name
    make: Callable[[], int] | None = None  # for a test's subclass: makes its twin, and gives the number

    @property
    def is_named(self) -> bool:
        """Whether it is one of the student's functions or classes, which are known by name and outlive a crash."""
        return isinstance(self.ref, str) and not self.is_member


class Handle:
    """An object in the student's process. Make one with `handle_for`, which gives it a class.

    Comparing, hashing, truth and `repr` are asked of the object only where the reference's run did so. Elsewhere a
    handle equals only itself.
    """

    __slots__ = ("__weakref__", "_remote")
    _remote: Identity

    @property
    def _remote_classes(self) -> list[str]:
        return self._remote.classes

    @property
    def _remote_type(self) -> str:
        return self._remote.classes[0].rpartition(".")[2] if self._remote.classes else "function"

    def __getattribute__(self, name: str) -> Any:
        if name not in _NOT_THE_HANDLES:
            return object.__getattribute__(self, name)
        if name == "__class__":
            return class_of(self, sys._getframe(1))
        if name in ALWAYS_THERE and not has_method(self, name):
            raise AttributeError(name)
        if name in ("__init__", "__module__") and is_a_checks(sys._getframe(1)):
            with contextlib.suppress(TypeError):  # its process has ended
                return self._remote.owner.operate(self, "getattr", name)
        return object.__getattribute__(self, name)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._remote.owner.operate(self, "getattr", "__doc__")

    def __getattr__(self, name: str) -> Any:
        if name == "__signature__" and callable(self):
            return signature_of(self)
        if name in DATACLASS_ATTRIBUTES:
            return getattr(type(self), name)
        if name == "__name__" and self._remote.is_named:
            return self._remote.root.rpartition(".")[2]
        if name == "__sklearn_clone__" and not has_method(self, name) and has_method(self, "get_params"):
            return functools.partial(_cloned, self)
        # NumPy would trust an `__array_interface__` with a memory address, and pytest a `__test__`.
        if (name.startswith("__") and name not in _FORWARDED_DUNDERS) or name.startswith(PYTEST_PROBES):
            raise AttributeError(name)
        return self._remote.owner.operate(self, "getattr", name)

    def __bool__(self) -> bool:
        truth = self._remote.owner.operate(self, "bool")
        if truth is NotImplemented and self._remote.classes and not self._remote.methods.isdisjoint(("bool", "len")):
            self._remote.owner.objects.note_withheld(self, "bool" if "bool" in self._remote.methods else "len")
            raise TypeError(f"{self!r} can't be asked whether it is true, since the reference's object was not")
        return truth is NotImplemented or truth is True

    def __repr__(self) -> str:
        if self._remote.is_named:
            return self._remote.root
        text: str = self._remote.owner.operate(self, "repr")
        return f"<{self._remote_type} object>" if text is NotImplemented else text

    def __format__(self, spec: str) -> str:
        text: str = self._remote.owner.operate(self, "format", spec)
        return super().__format__(spec) if text is NotImplemented else text

    def __hash__(self) -> int:
        owner = self._remote.owner
        number: int | None = owner.objects.hash_in_reply(self._remote)
        if number is None:
            number = owner.operate(self, "hash")
        return object.__hash__(self) if number is NotImplemented else number

    def __instancecheck__(self, instance: object) -> bool:
        me = self._remote.class_name or str(self._remote.ref).rpartition(".")[2]
        return any(me in (name, name.rpartition(".")[2]) for name in getattr(instance, "_remote_classes", ()))

    def __exit__(self, kind: type | None, error: BaseException | None, _: object) -> bool:
        """End a `with` block.

        The object learns of an error, and may swallow it, only if the reference's did; never of a failed assert.
        """
        owner = self._remote.owner
        what = f"{kind.__name__ if kind else ''} in a block of {self._remote.root}"
        is_plain = isinstance(error, Exception) and not isinstance(error, AssertionError)
        is_told = error is None or (is_plain and ("incident" in vars(error) or owner.may(f"see {what}")))
        swallows = owner.operate(self, "exit", error if is_told else AssertionError())
        return swallows is True and error is not None and is_told and owner.may(f"swallow {what}")

    def __dir__(self) -> list[str]:
        return [name for name in self._remote.owner.operate(self, "dir") if type(name) is str]

    def __copy__(self) -> Any:
        return self._remote.owner.operate(self, "copy")

    def __deepcopy__(self, _: object) -> Any:
        return self._remote.owner.operate(self, "deepcopy")

    def __reduce_ex__(self, _: object) -> tuple[Any, ...]:
        return reduced(self)


def class_of(handle: Handle, asker: FrameType) -> type:
    """What `isinstance` goes by, beside a handle's type. Of a library's classes, only a few are believed."""
    classes = handle._remote.classes
    if classes and classes[0] in _INSPECTED:
        return _INSPECTED[classes[0]]
    if type(type(handle)) is not type and reads_an_attribute(asker):  # of a class of the student's
        return type(handle)
    known = [_believed_class(name) for name in classes]
    if any(known):
        return known[0] or _named_class(classes[0], tuple(filter(None, known)), "hash" in handle._remote.methods)
    built_in = next((_BASES[name] for name in classes if name in _BASES), None)
    return built_in if built_in and not is_ours(asker) else type(handle)  # we must never take a handle for data


def librarys_class(name: str) -> type | None:
    """The class with this dotted name, if a handle may claim to derive from it."""
    return _BASES.get(name) or _believed_class(name)


def has_method(handle: Any, name: str) -> bool:
    """Whether the object has a method, such as one of the special ones that every handle has."""
    try:
        return handle._remote.owner.operate(handle, "hasattr", name) is True
    except TypeError:  # its process has ended
        return False


def is_collection(identity: Identity) -> bool:
    """Whether an object that is no built-in container equals one with the same contents, as a dict's keys do."""
    return not _COLLECTIONS.isdisjoint(identity.classes)


def reduced(handle: Any) -> tuple[Any, ...]:
    """How a check pickles a handle. The child makes the pickle, and only a child ever loads it."""
    owner = handle._remote.owner
    _pickling_owners[id(owner)] = owner
    return _loaded, (id(owner), bytes(owner.operate(handle, "pickle")))


def _loaded(owner_id: int, content: bytes) -> Any:
    owner = _pickling_owners[owner_id]
    return owner.operate(owner.objects.module, "unpickle", content)


_pickling_owners: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def _cloned(estimator: Handle) -> Any:
    """scikit-learn's `clone`, which asks whether the new object holds the very parameters. Only the child can tell."""
    from sklearn.base import clone

    parameters = {name: clone(each, safe=False) for name, each in estimator.get_params(deep=False).items()}
    return estimator._remote.owner.operate(estimator, "clone", **parameters)


def is_local(name: str) -> bool:
    """Whether an attribute is the stand-in's own business."""
    return name.startswith(("__", "_remote", *PYTEST_PROBES))


def signature_of(handle: Any) -> inspect.Signature:
    """The signature of a student's function or class."""
    parameters, returned = handle._remote.owner.operate(handle, "signature")
    return inspect.Signature([inspect.Parameter(name, kind, **rest) for name, kind, rest in parameters], **returned)


def _believed_class(name: str) -> type | None:
    """The library's class of this name, if the judge has imported it; a test can ask about no other."""
    module, _, attribute = name.rpartition(".")
    kind = vars(sys.modules.get(module, sys)).get(attribute) if module.startswith(_BELIEVED) else None
    if isinstance(kind, type) and all(base.__module__.startswith((*_BELIEVED, "abc")) for base in kind.__mro__[:-1]):
        return kind
    return None


@functools.lru_cache(maxsize=64)
def _named_class(name: str, bases: tuple[type, ...], hashable: bool) -> type:
    module, _, attribute = name.rpartition(".")
    try:
        return type(attribute, bases, {"__module__": module} | ({} if hashable else {"__hash__": None}))
    except Exception:  # the child named classes that no class could have
        return Handle


def forward(operation: str) -> Callable[..., Any]:
    """A method that has the object do this operation."""

    def forwarded(self: Handle, /, *args: Any, **kwargs: Any) -> Any:
        return self._remote.owner.operate(self, operation, *args, **kwargs)

    return forwarded


def _forward_arithmetic(operation: str) -> Callable[..., Any]:
    def worked_out(self: Handle, /, *args: Any) -> Any:
        if (result := self._remote.owner.operate(self, operation, *args)) is NotImplemented:
            self._remote.owner.objects.note_withheld(self, operation)
        return result

    return worked_out


def _forward_comparison(operation: str) -> Callable[[Handle, object], Any]:
    def compared(self: Handle, other: object) -> Any:
        owner = self._remote.owner
        if operation not in ORDERINGS:
            other = owner.objects.behind(other)
        match owner.operate(self, operation, other):
            case (answer,):
                return answer
            case ():
                return NotImplemented
        # The object's own answer is not trusted, but its contents are data like any other.
        contents = owner.operate(self, "contents") if is_collection(self._remote) else None
        if type(contents) in (set, dict, list):
            return getattr(operator, operation)(contents, other)
        if operation in ORDERINGS:
            owner.objects.note_withheld(self, operation)
        elif other is self:
            return operation == "eq"
        elif _extends_the_type_of(self._remote, other):
            with contextlib.suppress(TypeError):  # its process has ended
                return getattr(operator, operation)(owner.operate(self, "convert"), other)
        elif isinstance(other, Handle) and not is_ours(sys._getframe(1)):
            owner.objects.note_uncompared(self, other)
        return NotImplemented

    return compared


def _extends_the_type_of(identity: Identity, data: object) -> bool:
    """Whether an object's class derives from the built-in type of this data. Where data is due, it is sent as such."""
    return any(issubclass(type(data), kind) and f"builtins.{kind.__name__}" in identity.classes for kind in _EXTENDED)


def _array(self: Handle, dtype: Any = None, copy: Any = None) -> np.ndarray:
    data = self._remote.owner.operate(self, "data")
    if isinstance(data, Handle | Opaque):
        raise TypeError(f"{self!r} is not an array")
    return np.asarray(data, dtype)


def _contains(self: Any, item: object) -> Any:
    answer = self._remote.owner.operate(self, "contains", item)
    return any(each is item or each == item for each in self) if answer is NotImplemented else answer


for _name in ("setattr", "delattr", *UNARY):
    setattr(Handle, f"__{_name}__", forward(_name))
for _name in (*WITH_OPERAND, *IN_PLACE):
    setattr(Handle, f"__{_name}__", _forward_arithmetic(_name))
for _name in COMPARISONS:
    setattr(Handle, f"__{_name}__", _forward_comparison(_name))


def handle_for(identity: Identity, kind: type[Handle] | None = None) -> Handle:
    """Make a handle: of the stand-in for its class, or else of a class with just the object's special methods."""
    name = identity.classes[0].rpartition(".")[2] if identity.classes else "function"
    handle = object.__new__(
        kind or _handle_class(name, identity.methods | {"hash"} if identity.is_named else identity.methods)
    )
    object.__setattr__(handle, "_remote", identity)
    return handle


@functools.lru_cache(maxsize=256)
def _handle_class(name: str, methods: frozenset[str]) -> type[Handle]:
    return type(name, (Handle,), special_methods(methods) | ({"__get__": _bound} if name == "function" else {}))


def _bound(function: Any, instance: Any, _: type | None = None) -> Any:
    """Bind a student's function as a method of a test's class, as Python binds any function."""
    is_plain = function._remote.classes[:1] == ["builtins.function"]
    return MethodType(function, instance) if is_plain and instance is not None else function


def special_methods(methods: frozenset[str]) -> dict[str, Any]:
    """The namespace of a class of handles whose objects have these special methods."""
    space: dict[str, Any] = {f"__{name}__": forward(name) for name in (*OPTIONAL, *RARE) if name in methods}
    if not methods.isdisjoint(("contains", "iter", "getitem")):
        space["__contains__"] = _contains
    if not methods.isdisjoint(("array", "iter", "getitem", "float")):
        space["__array__"] = _array
    space["__hash__"] = Handle.__hash__ if "hash" in methods else None
    return space | {"__slots__": (), "__doc__": vars(Handle)["__doc__"]}


class Opaque:
    """An object that came where plain data was due, and that stands for none. It can only equal a handle."""

    def __init__(self, kind: str, handle: Any = None, its_hash: int | None = None) -> None:
        self._remote_type = kind
        self._remote_object = handle  # see `Objects.behind`
        self._remote_hash = object.__hash__(self) if its_hash is None else its_hash

    def __hash__(self) -> int:
        return self._remote_hash

    def __repr__(self) -> str:
        return f"<{self._remote_type} object>"

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self!r} is neither true nor false")


class Items:
    """The items of an iterator that came where plain data was due. As under plain pytest, they can be read once."""

    def __init__(self, kind: str, items: list[Any]) -> None:
        self._remote_type = kind
        self._items = iter(items)

    def __repr__(self) -> str:
        return f"<{self._remote_type} object>"

    def __iter__(self) -> "Items":
        return self

    def __next__(self) -> Any:
        return next(self._items)
