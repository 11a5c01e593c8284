"""The judge's stand-ins for the student's module, and for objects that stay in the student's process."""

import importlib
import sys
from collections.abc import Callable
from functools import lru_cache
from types import FrameType, ModuleType
from typing import Any, NoReturn, Protocol

import numpy as np
from msgspec import Struct

from grader.sandbox.host.profile import Origin, ReferenceProfile
from grader.sandbox.protocol.messages import Ref
from grader.sandbox.protocol.operations import COMPARISONS, IN_PLACE, OPTIONAL, WITH_OPERAND

_FORWARDED_DUNDERS = ("__name__", "__qualname__", "__dict__", "__version__")
_PYTEST_PROBES = ("_pytest", "_mock", "pytestmark")


class Owner(Protocol):
    """What a stand-in needs of its `Remote`."""

    def operate(self, handle: "Handle", operation: str, /, *args: Any, **kwargs: Any) -> Any: ...
    def global_named(self, name: str) -> Any: ...
    def global_names(self) -> list[str]: ...
    def module_named(self, name: str) -> str: ...
    def stop_missing(self, name: str) -> NoReturn: ...


class Identity(Struct):
    """What the judge knows of a handle."""

    owner: Owner
    ref: Ref
    origins: list[Origin]  # the latest first; one solution may return an object again where another makes a new one
    root: str  # the student's global that it goes back to
    generation: int = 0  # which of the student's processes holds it
    classes: list[str] = []
    methods: frozenset[str] = frozenset(OPTIONAL)  # the special ones that its class defines
    class_name: str = ""  # if it is itself a class
    is_key: bool = False  # it came back as a member of a set or a key of a dict

    @property
    def is_named(self) -> bool:
        """Whether it is one of the student's functions or classes, which are known by name and outlive a crash."""
        return isinstance(self.ref, str)


class Handle:
    """An object in the student's process. Make one with `handle_for`.

    Comparing, hashing, truth and `repr` are asked of the object only where the reference's run did so. Elsewhere a
    handle equals only itself.
    """

    __slots__ = ("_remote",)
    _remote: Identity

    def __init__(self, identity: Identity) -> None:
        object.__setattr__(self, "_remote", identity)

    @property
    def _remote_classes(self) -> list[str]:
        return self._remote.classes

    @property
    def _remote_type(self) -> str:
        return self._remote.classes[0].rpartition(".")[2] if self._remote.classes else "function"

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """What `isinstance` goes by. Only scikit-learn's classes are believed, since no data can pass for one."""
        classes = self._remote.classes
        if not classes:
            return Handle
        known = [_sklearn_class(name) for name in classes]
        return known[0] or _named_class(classes[0], tuple(filter(None, known)), "hash" in self._remote.methods)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._remote.owner.operate(self, "getattr", "__doc__")

    def __getattr__(self, name: str) -> Any:
        if name == "__name__" and isinstance(self._remote.ref, str):
            return self._remote.ref.rpartition(".")[2]
        # NumPy would trust an `__array_interface__` with a memory address, and pytest a `__test__`.
        if (name.startswith("__") and name not in _FORWARDED_DUNDERS) or name.startswith(_PYTEST_PROBES):
            raise AttributeError(name)
        return self._remote.owner.operate(self, "getattr", name)

    def __bool__(self) -> bool:
        truth = self._remote.owner.operate(self, "bool")
        if truth is NotImplemented and self._remote.classes and not self._remote.methods.isdisjoint(("bool", "len")):
            raise TypeError(f"{self!r} can't be asked whether it is true, since the reference's object was not")
        return truth is NotImplemented or truth is True

    def __repr__(self) -> str:
        if isinstance(self._remote.ref, str):
            return self._remote.ref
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

    def __exit__(self, *_: object) -> None:
        self._remote.owner.operate(self, "exit")  # its answer is dropped, or it could swallow a failed assert


def _sklearn_class(name: str) -> type | None:
    """scikit-learn's class of this name, if the judge has imported it; a test can ask about no other."""
    module, _, attribute = name.rpartition(".")
    kind = vars(sys.modules.get(module, sys)).get(attribute) if module.startswith("sklearn.") else None
    if isinstance(kind, type) and all(base.__module__.startswith(("sklearn.", "abc")) for base in kind.__mro__[:-1]):
        return kind
    return None


@lru_cache(maxsize=64)
def _named_class(name: str, bases: tuple[type, ...], hashable: bool) -> type:
    module, _, attribute = name.rpartition(".")
    try:
        return type(attribute, bases, {"__module__": module} | ({} if hashable else {"__hash__": None}))
    except Exception:  # the child named classes that no class could have
        return Handle


def _forward(operation: str) -> Callable[..., Any]:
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


for _name in ("setattr", "str", "float", "int", "abs", "neg", *WITH_OPERAND, *IN_PLACE):
    setattr(Handle, f"__{_name}__", _forward(_name))
for _name in COMPARISONS:
    setattr(Handle, f"__{_name}__", _forward_comparison(_name))


def handle_for(identity: Identity) -> Handle:
    """Make a handle whose class has just the special methods that the object has."""
    return _handle_class(identity.methods, is_named=identity.is_named)(identity)


@lru_cache(maxsize=256)
def _handle_class(methods: frozenset[str], *, is_named: bool) -> type[Handle]:
    space: dict[str, Any] = {f"__{name}__": _forward(name) for name in OPTIONAL if name in methods}
    if not methods.isdisjoint(("contains", "iter", "getitem")):
        space["__contains__"] = _contains
    if not methods.isdisjoint(("array", "iter", "getitem", "float")):
        space["__array__"] = _array
    if "hash" not in methods and not is_named:
        space["__hash__"] = None
    return type("Handle", (Handle,), space | {"__slots__": (), "__doc__": vars(Handle)["__doc__"]})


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

    __call__ = __bool__ = __eq__ = __ne__ = __array__ = __iter__ = __len__ = __getitem__ = __float__ = _stop
    __lt__ = __gt__ = __le__ = __ge__ = __instancecheck__ = _stop
    __hash__ = object.__hash__


def student_module(
    name: str,
    owner: Owner,
    profile: Callable[[], ReferenceProfile],
    is_optional: Callable[[FrameType], bool],
    prefix: str = "",
) -> ModuleType:
    """What `import <name>` gives a test. `is_optional` says whether the asking line can do without a name.

    In a package, the owner knows this module's globals with a `prefix`, such as `shop.cart.`.
    """

    def own(names: list[str]) -> list[str]:
        return [each.removeprefix(prefix) for each in names if each.rpartition(".")[0] == prefix.removesuffix(".")]

    def module_getattr(attribute: str) -> Any:
        if attribute == "__all__":  # never the student's choice, or they could replace `np` or `len` in the test
            known = profile()
            return [each for each in own([*known.names, *known.modules]) if not each.startswith("_")]
        is_special = attribute.startswith("__") and not (prefix and attribute == "__version__")
        if is_special or attribute.startswith(_PYTEST_PROBES):
            raise AttributeError(attribute)
        if module := owner.module_named(prefix + attribute):
            return importlib.import_module(module)
        value = owner.global_named(prefix + attribute)
        if type(value) is Absent and is_optional(sys._getframe(1)):
            raise AttributeError(attribute)
        return value

    module = ModuleType(name)
    vars(module).update(__getattr__=module_getattr, __dir__=lambda: own(owner.global_names()))
    return module
