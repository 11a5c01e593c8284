"""Rebuilds the exceptions of student code in the judge, as classes that can't skip a test or stop the run."""

import contextlib
import importlib
import sys
from collections.abc import Callable, Collection
from typing import Any

from grader.sandbox.host import incidents
from grader.sandbox.protocol.messages import clean

FRAMEWORKS = ("unittest", "doctest", "bdb", "_pytest", "pytest", "pluggy", "hypothesis", "grader")
_NAME, _TEXT, OBJECT = "_remote_name", "_remote_text", "_remote_object"
OUR_ATTRIBUTES = ("incident", "in_subtest")  # that the judge sets on an exception


class NoException(incidents.Stop):
    """The base of a student's exceptions that derive from `BaseException` alone. A test may expect and catch one."""


ERRORS = (Exception, NoException)  # all that is rebuilt derives from one of these


class ErrorClasses:
    """The judge's classes for one student's exceptions.

    `may` says whether the reference raised a library's too, and `make` has the child call a class.
    """

    def __init__(self, libraries: Collection[str], may: Callable[[str], bool], make: Callable[..., Any]) -> None:
        self._libraries = libraries
        self._may = may
        self._make = make
        self._classes: dict[str, type[BaseException]] = {}

    def named(self, name: str, bases: list[Any]) -> type[BaseException]:
        """The class with this dotted name: a built-in, a library's, or else a new one that only has the name."""
        if name not in self._classes:
            bases = [NoException] if name == "builtins.BaseException" else bases
            self._classes[name] = incidents.known_type(name) or self._librarys(name) or _mirror(name, bases, self._make)
        return self._classes[name]

    def of_warning(self, names: list[str]) -> type[Warning]:
        """The nearest of a warning's classes that the test can know."""
        known = (self._classes.get(name) or incidents.known_type(name) for name in names)
        return next((each for each in known if each and issubclass(each, Warning)), Warning)

    def _librarys(self, name: str) -> type[Exception] | None:
        module, _, attribute = name.rpartition(".")
        top = module.partition(".")[0]
        is_usable = top in sys.stdlib_module_names or top in self._libraries
        if is_usable and top not in (*FRAMEWORKS, "builtins") and self._may(f"raise {name}"):
            with contextlib.suppress(ImportError, AttributeError):
                kind = getattr(importlib.import_module(module), attribute)
                return kind if isinstance(kind, type) and issubclass(kind, Exception) else None
        return None


def students_name(kind: type) -> str:
    """The dotted name of the child's class for which this one stands, or ""."""
    name: str = vars(kind).get(_NAME, "")
    return name


def is_rebuilt(value: object) -> bool:
    """Whether this is an exception that came from a child."""
    return isinstance(value, ERRORS) and _TEXT in vars(value)


def rebuild(kind: type[BaseException], text: str, args: tuple[Any, ...], attributes: dict[str, Any]) -> BaseException:
    """An exception that says what the child's did, and has its arguments and attributes."""
    error = _blank(kind, args, attributes)
    vars(error)[_TEXT] = text
    if clean(error, 4000) != text:
        space = {"__module__": kind.__module__, "__str__": lambda _: text}
        error = _blank(type(kind.__name__, (kind,), space), args, attributes)
    if isinstance(cause := attributes.get("__cause__"), Exception):
        error.__cause__ = cause
    return error


def _blank(kind: type[BaseException], args: tuple[Any, ...], attributes: dict[str, Any]) -> BaseException:
    """Make an exception without running any `__init__` but a built-in's, which sets fields such as `errno`."""
    built_in = next(each for each in kind.__mro__ if each.__module__ == "builtins" and not students_name(each))
    error: BaseException = built_in.__new__(kind)  # type: ignore[call-overload]
    with contextlib.suppress(Exception):
        built_in.__init__(error, *args)  # type: ignore[misc]
    if built_in is not OSError and not issubclass(built_in, OSError):
        error.args = args
    own = {name: value for name, value in attributes.items() if name not in OUR_ATTRIBUTES and not hasattr(kind, name)}
    vars(error).update({name: value for name, value in own.items() if not name.startswith("_")})
    return error


def _mirror(name: str, bases: list[Any], make: Callable[..., Any]) -> type[BaseException]:
    if not all(isinstance(each, type) and issubclass(each, ERRORS) for each in bases):
        raise ValueError("not a class of exceptions")
    module, _, attribute = name.rpartition(".")

    def initialise(error: Exception, /, *args: Any, **kwargs: Any) -> None:
        """For a test that makes one of the student's exceptions itself, as a mock's `side_effect`."""
        if isinstance(made := make(mirror, *args, **kwargs), ERRORS):
            error.args = made.args
            vars(error).update(vars(made))

    space = {_NAME: name, "__module__": module, "__str__": _text_of, "__init__": initialise, "__getattr__": _attribute}
    mirror = type(attribute, tuple(dict.fromkeys(bases)) or (Exception,), space)
    return mirror


def _text_of(error: Exception) -> str:
    return vars(error).get(_TEXT, BaseException.__str__(error))  # type: ignore[no-any-return]


def _attribute(error: Exception, name: str) -> Any:
    """The methods, properties and private attributes of the child's exception."""
    if OBJECT in vars(error) and not name.startswith(("__", "_remote", *OUR_ATTRIBUTES)):
        with contextlib.suppress(TypeError):  # its process has ended
            return getattr(vars(error)[OBJECT], name)
    raise AttributeError(f"{type(error).__name__!r} object has no attribute {name!r}")
