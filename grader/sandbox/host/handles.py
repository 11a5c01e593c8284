"""The judge's stand-ins for objects that stay in the student's process."""

import inspect
import sys
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType, GeneratorType, MethodType
from typing import Any, NoReturn, Protocol

import numpy as np
from msgspec import Struct

from grader.sandbox.host.patches import StandingPatches
from grader.sandbox.host.profile import Origin
from grader.sandbox.protocol.messages import Ref
from grader.sandbox.protocol.operations import COMPARISONS, IN_PLACE, OPTIONAL, UNARY, WITH_OPERAND

_FORWARDED_DUNDERS = (
    *("__name__", "__qualname__", "__dict__", "__version__", "__annotations__"),
    *("__code__", "__defaults__", "__kwdefaults__", "__func__", "__self__"),
)
# `inspect` tells these by `isinstance`. No data can pass for one.
_INSPECTED = {f"builtins.{each.__name__}": each for each in (GeneratorType, FunctionType, MethodType, CodeType)}
DATACLASS_ATTRIBUTES = ("__dataclass_fields__", "__dataclass_params__")
_BELIEVED = ("sklearn.", "matplotlib.", "mpl_toolkits.")  # no data can pass for an object of theirs
PYTEST_PROBES = ("_pytest", "_mock", "pytestmark")


class Owner(Protocol):
    """What a stand-in needs of its `Remote`."""

    patches: StandingPatches

    def may(self, liberty: str) -> bool: ...
    def set_global(self, name: str, *value: Any) -> None: ...
    def operate(self, handle: Any, operation: str, /, *args: Any, **kwargs: Any) -> Any: ...
    def global_named(self, name: str) -> Any: ...
    def global_names(self) -> list[str]: ...
    def module_named(self, name: str) -> str: ...
    def exported(self, prefix: str) -> list[str] | None: ...
    def given_file(self, module: str) -> str: ...
    def stop_missing(self, name: str) -> NoReturn: ...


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

    __slots__ = ("_remote",)
    _remote: Identity

    @property
    def _remote_classes(self) -> list[str]:
        return self._remote.classes

    @property
    def _remote_type(self) -> str:
        return self._remote.classes[0].rpartition(".")[2] if self._remote.classes else "function"

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """What `isinstance` goes by, beside its type. Of a library's classes, only a few are believed."""
        classes = self._remote.classes
        if classes and classes[0] in _INSPECTED:
            return _INSPECTED[classes[0]]
        known = [_believed_class(name) for name in classes]
        if not any(known):
            return type(self)
        return known[0] or _named_class(classes[0], tuple(filter(None, known)), "hash" in self._remote.methods)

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
        # NumPy would trust an `__array_interface__` with a memory address, and pytest a `__test__`.
        if (name.startswith("__") and name not in _FORWARDED_DUNDERS) or name.startswith(PYTEST_PROBES):
            raise AttributeError(name)
        return self._remote.owner.operate(self, "getattr", name)

    def __bool__(self) -> bool:
        truth = self._remote.owner.operate(self, "bool")
        if truth is NotImplemented and self._remote.classes and not self._remote.methods.isdisjoint(("bool", "len")):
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
        number: int = self._remote.owner.operate(self, "hash")
        return object.__hash__(self) if number is NotImplemented else number

    def __instancecheck__(self, instance: object) -> bool:
        me = self._remote.class_name or str(self._remote.ref).rpartition(".")[2]
        return any(me in (name, name.rpartition(".")[2]) for name in getattr(instance, "_remote_classes", ()))

    def __exit__(self, kind: type | None, error: BaseException | None, _: object) -> bool:
        """The object learns of an error, and may swallow it, only if the reference's did; never of a failed assert."""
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


@lru_cache(maxsize=64)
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


def _forward_comparison(operation: str) -> Callable[[Handle, object], Any]:
    def compared(self: Handle, other: object) -> Any:
        match self._remote.owner.operate(self, operation, other):
            case (answer,):
                return answer
        return NotImplemented

    return compared


def _array(self: Handle, dtype: Any = None, copy: Any = None) -> np.ndarray:
    data = self._remote.owner.operate(self, "data")
    if isinstance(data, Handle | Opaque):
        raise TypeError(f"{self!r} is not an array")
    return np.asarray(data, dtype)


def _contains(self: Any, item: object) -> Any:
    answer = self._remote.owner.operate(self, "contains", item)
    return any(each is item or each == item for each in self) if answer is NotImplemented else answer


for _name in ("setattr", "delattr", *UNARY, *WITH_OPERAND, *IN_PLACE):
    setattr(Handle, f"__{_name}__", forward(_name))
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


@lru_cache(maxsize=256)
def _handle_class(name: str, methods: frozenset[str]) -> type[Handle]:
    return type(name, (Handle,), special_methods(methods))


def special_methods(methods: frozenset[str]) -> dict[str, Any]:
    """The namespace of a class of handles whose objects have these special methods."""
    space: dict[str, Any] = {f"__{name}__": forward(name) for name in OPTIONAL if name in methods}
    if not methods.isdisjoint(("contains", "iter", "getitem")):
        space["__contains__"] = _contains
    if not methods.isdisjoint(("array", "iter", "getitem", "float")):
        space["__array__"] = _array
    space["__hash__"] = Handle.__hash__ if "hash" in methods else None
    return space | {"__slots__": (), "__doc__": vars(Handle)["__doc__"]}


class Opaque:
    """An object that came where plain data was due, and that stands for none. It can do nothing."""

    def __init__(self, kind: str) -> None:
        self._remote_type = kind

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


class Absent:
    """Stands in for a name that the student lacks, so that only the tests that use it fail, and not the import."""

    def __init__(self, owner: Owner, name: str) -> None:
        self._owner = owner
        self.__name__ = name

    def _stop(self, *_: object, **__: object) -> NoReturn:
        self._owner.stop_missing(self.__name__)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith(("_", "pytestmark")):
            raise AttributeError(name)
        self._stop()

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (type(self.__name__, (), {"__new__": self._stop}),)

    __call__ = __bool__ = __eq__ = __ne__ = __array__ = __iter__ = __len__ = __getitem__ = __float__ = _stop
    __lt__ = __gt__ = __le__ = __ge__ = __instancecheck__ = _stop
    __hash__ = object.__hash__
