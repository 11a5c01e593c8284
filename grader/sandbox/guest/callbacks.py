"""The child's stand-ins for the test's own objects. `host/exposure.py` is the other side."""

import ctypes
import importlib
import io
import pickle
from collections.abc import Callable
from functools import cache
from types import MethodType
from typing import Any

from grader.sandbox.guest.copies import Copies
from grader.sandbox.guest.describing import class_names, error_parts
from grader.sandbox.protocol.operations import JudgeObject

_DESCRIPTORS = {each.__name__: each for each in (property, classmethod, staticmethod)}
_own = vars(JudgeObject)["__dict__"].__get__  # what a stand-in holds itself


class _Object(JudgeObject):
    """Passes on its attributes. One that the judge won't have set is kept here."""

    _latest: "_Object"  # of its class

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        """For `type(node)(1)` in student code."""
        return cls._latest._ask("construct", cls._latest._number, *args, **kwargs)

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        """The judge has done that."""

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        kept = {name: value for name, value in _own(self).items() if not name.startswith("__")}
        return {**self._ask("vars", self._number), **kept}

    def __getattr__(self, name: str) -> Any:
        if name == "__signature__" and callable(self):
            return _signature(self._ask("signature", self._number))
        if name.startswith("__") or name in JudgeObject.__slots__:
            raise AttributeError(name)
        return self._ask("getattr", self._number, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or not self._ask("setattr", self._number, name, value):
            _own(self)[name] = value

    def __delattr__(self, name: str) -> None:
        if name in _own(self):
            del _own(self)[name]
        else:
            self._ask("delattr", self._number, name)

    def __copy__(self) -> Any:
        return self._ask("copy", self._number)

    def __deepcopy__(self, _: object) -> Any:
        return self._ask("deepcopy", self._number)


class _Function(_Object):
    """Becomes a method in a class, as a function does."""

    __dict__ = vars(JudgeObject)["__dict__"]  # which `functools.wraps` copies and adds to

    def __get__(self, instance: Any, _: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)  # type: ignore[arg-type]

    def __setattr__(self, name: str, value: Any) -> None:
        _own(self)[name] = value


def _signature(parameters: Any) -> Any:
    from inspect import Parameter, Signature

    return Signature(
        [Parameter(name, kind, default=... if given else Parameter.empty) for name, kind, given in parameters]
    )


def _forward(operation: str) -> Callable[..., Any]:
    def forwarded(self: JudgeObject, /, *args: Any, **kwargs: Any) -> Any:
        return self._ask(operation, self._number, *args, **kwargs)

    return forwarded


def _exit(self: JudgeObject, _: object, error: BaseException | None, __: object) -> Any:
    is_judges = error is None or hasattr(error, "_callback_token")
    return self._ask("exit", self._number, error if is_judges else tuple(error_parts(error)))  # type: ignore[arg-type]


@cache
def _stand_in_class(name: str, specials: tuple[str, ...], poses_as: type | None) -> type[JudgeObject]:
    methods: dict[str, Any] = {f"__{each}__": _exit if each == "exit" else _forward(each) for each in specials}
    if "rmatmul" in specials:
        methods["__array_ufunc__"] = None  # or NumPy would answer `v @ A` itself
    if poses_as:
        methods["__class__"] = property(lambda _: poses_as)
    return type(name, (_Function if name == "function" else _Object,), methods)


class StandIns:
    """Makes the objects that the judge describes, once each. `find` gives those that are the child's own."""

    def __init__(self, ask: Callable[..., Any], find: Callable[[Any], Any]) -> None:
        self.copies = Copies()
        self.namespaces: dict[int, int] = {}  # the judge's number for each copy of a `SimpleNamespace`, by id
        self._ask = ask
        self._find = find
        self._made: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}

    def number_of(self, value: Any) -> int | None:
        """The judge's number for an object, if it stands for one of the test's."""
        return self._numbers.get(id(value))

    def resolve(self, description: tuple[Any, ...]) -> Any:
        """The object that the judge described."""
        match description:
            case ("pickled", content, *watched):  # the judge is trusted; nothing pickled ever goes the other way
                unpickler = _Unpickler(io.BytesIO(content))
                unpickler.resolve = self.resolve
                loaded = unpickler.load()
                if watched:
                    (number, places), memo = watched, unpickler.memo.copy()
                    self.copies.add(number, {at: memo[at] for at in places})
                return loaded
            case ("copied", number, place):
                return self.copies.part(number, place)
            case ("namespace", number, kind, attributes):
                if number not in self._made:
                    self._made[number] = kind.__new__(kind)
                    self.namespaces[id(self._made[number])] = number
                _set_dict(self._made[number], attributes)
                return self._made[number]
            case ("yours", ref):
                return self._find(ref)
            case ("your_error", name):
                return _error_class_named(name)
            case ("module", name):
                return importlib.import_module(name)
            case ("descriptor", name, functions):
                return _DESCRIPTORS[name](*functions)
        kind, number, *details = description
        if number not in self._made:
            made = self._made[number] = self._make(kind, number, details)
            self._numbers[id(made)] = number
        return self._made[number]

    def _make(self, kind: str, number: int, details: list[Any]) -> Any:
        match kind, details:
            case "same", (content,):
                return self.resolve(("pickled", content))
            case "error_class", (module, name, bases):
                space = {"__module__": module, "__qualname__": name, "__str__": _text_of}
                return type(name.rpartition(".")[2], bases, space)
            case "error", (error_class, text, args, attributes):
                error = _build(error_class, args)
                vars(error).update(attributes, _callback_token=number + 1, _callback_text=text)
                return error
            case "object", (name, specials, poses_as, labels):
                stand_in: Any = _stand_in_class(name, specials, poses_as)
                made = stand_in._latest = object.__new__(stand_in)
                JudgeObject.__init__(made, self._ask, number)
                _own(made).update(labels)
                return made
        return JudgeObject(self._ask, number)


def _set_dict(value: Any, attributes: dict[str, Any]) -> None:
    """Make this very dict hold an object's attributes, which a `SimpleNamespace` doesn't allow in Python."""
    ctypes.pythonapi.PyObject_GenericSetDict(ctypes.py_object(value), ctypes.py_object(attributes), None)


def _text_of(error: BaseException) -> str:
    return vars(error).get("_callback_text") or BaseException.__str__(error)


def _build(kind: type[BaseException], args: tuple[Any, ...]) -> BaseException:
    try:
        return kind(*args)
    except Exception:  # its `__init__` takes other arguments than it keeps
        return kind.__new__(kind, *args)


def _error_class_named(name: str) -> type:
    """The student's exception class with this dotted name; the latest, if a notebook has defined it twice."""
    classes: list[type] = [BaseException]
    for each in classes:  # grows as we go
        classes += type.__subclasses__(each)
    return next((each for each in reversed(classes) if class_names(each)[0] == name), Exception)


class _Unpickler(pickle.Unpickler):
    resolve: Callable[[Any], Any]

    def persistent_load(self, description: Any) -> Any:
        return self.resolve(description)
