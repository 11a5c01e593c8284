"""Write a check's values as Python that builds them again, exactly."""

import ast
import base64
import inspect
import io
import keyword
import linecache
import math
import pickle
import sys
from collections.abc import Callable, Collection
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from grader.formats.python_source import indented
from grader.judge.feedback.outline import Definition, globals_read
from grader.sandbox import Handle

_WIDTH = 100
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}"}


class Unwritable(Exception):
    """A value can't be written down. The text says what it is."""


class Script:
    """The body of a function that is being written. It imports what it needs, so it can stand in any file."""

    def __init__(self, libraries: Collection[str], folder: str, name_of: Callable[[Handle], str]) -> None:
        self.lines: list[str] = []
        self.taken = {"np", "pickle", "base64", "random", "print"}
        self._libraries = libraries
        self._folder = folder  # of the checks, whose functions and classes are copied as text
        self._name_of = name_of
        self._copies: dict[int, str] = {}
        self._kept: list[object] = []  # so that no id is used twice

    def new_name(self, wish: str) -> str:
        """A name for a variable, like the wished one."""
        wish = wish if wish.isidentifier() and not keyword.iskeyword(wish) else "value"
        name, number = wish, 1
        while name in self.taken:
            name = f"{wish}_{(number := number + 1)}"
        self.taken.add(name)
        return name

    def assign(self, wish: str, text: str) -> str:
        """Add an assignment, and return the variable's name."""
        name = self.new_name(wish)
        self.lines.append(f"{name} = {text}")
        return name

    def literal(self, value: Any) -> str:
        """An expression for a value. What that needs is added to the lines first."""
        kind = type(value)
        if isinstance(value, Handle):
            return self._name_of(value)
        if value is None or kind in (bool, int, str, bytes, range):
            return repr(value)
        if kind is float:
            return repr(value) if math.isfinite(value) else f'float("{value}")'
        if kind is complex:
            return f"complex({self.literal(value.real)}, {self.literal(value.imag)})"
        if kind is dict:
            return _listed("{}", [f"{self.literal(key)}: {self.literal(item)}" for key, item in value.items()])
        if kind in _BRACKETS and (value or kind is not set):
            items = [self.literal(each) for each in value]
            return f"({items[0]},)" if kind is tuple and len(items) == 1 else _listed(_BRACKETS[kind], items)
        if (kind is np.ndarray or isinstance(value, np.generic)) and _is_plain(value.dtype):
            return self._array(value)
        if isinstance(value, ModuleType) and self.is_library(value.__name__):
            return f"__import__({value.__name__!r}, fromlist=['_'])"
        return self._copy(value) if self._is_the_checks(value) else self._pickled(value)

    def is_library(self, module: str | None) -> bool:
        """Whether student code can import a module."""
        top = (module or "").partition(".")[0]
        return top in sys.stdlib_module_names or top in self._libraries

    def _array(self, value: Any) -> str:
        if isinstance(value, np.generic):
            return f"np.{type(value).__name__}({self.literal(value.item())})"
        options = "" if value.dtype == float else f', dtype="{value.dtype}"'
        if not value.size:
            return f"np.zeros({value.shape}{options})"
        options += ', order="F"' if np.isfortran(value) else ""
        return f"np.array({self.literal(value.tolist())}{options})"

    def _pickled(self, value: Any) -> str:
        pickler = _Pickler(content := io.BytesIO())
        pickler.script = self
        try:
            pickler.dump(value)
        except (pickle.PicklingError, TypeError, AttributeError):
            raise Unwritable(f"a {type(value).__name__}") from None
        return f"pickle.loads(base64.b64decode({base64.b64encode(content.getvalue())!r}))"

    def _is_the_checks(self, value: Any) -> bool:
        return _file_of(value if isinstance(value, FunctionType | type) else type(value)).startswith(self._folder)

    def _copy(self, value: Any) -> str:
        """The name of a copy of one of the checks' own functions, classes or objects."""
        if id(value) in self._copies:
            return self._copies[id(value)]
        self._kept.append(value)
        if isinstance(value, FunctionType | type):
            return self._copy_definition(value)
        kind = self._copy(type(value))
        if isinstance(value, tuple):
            return f"tuple.__new__({kind}, {self.literal(tuple(value))})"
        is_plain = all(each is object or _file_of(each).startswith(self._folder) for each in type(value).__mro__)
        if not (is_plain and hasattr(value, "__dict__")):
            raise Unwritable(f"a {type(value).__name__}")
        name = self._copies[id(value)] = self.assign(type(value).__name__.lower(), f"object.__new__({kind})")
        self.lines.append(f"vars({name}).update({self.literal(vars(value))})")
        return name

    def _copy_definition(self, value: FunctionType | type) -> str:
        """Its text stands in a function whose parameters are the variables that it uses."""
        node, around = _definition(value)
        name = self._copies[id(value)] = self.new_name(value.__name__)
        nonlocals = [name for each in ast.walk(node) if isinstance(each, ast.Nonlocal) for name in each.names]
        used = [each for each in dict.fromkeys([*globals_read(node), *nonlocals]) if each in around]
        arguments = {each: self.literal(around[each]) for each in used if around[each] is not value}
        if isinstance(node, ast.Lambda):
            body = f"return {ast.unparse(node)}"
        else:
            body = f"{ast.unparse(node)}\nreturn {value.__name__}"
        maker = self.new_name(f"make_{name}")
        self.lines += [f"def {maker}({', '.join(arguments)}):\n{indented(body)}", ""]
        self.lines.append(f"{name} = {maker}{_listed('()', [f'{key}={text}' for key, text in arguments.items()])}")
        return name


class _Pickler(pickle.Pickler):
    """Refuses all but a library's objects, since any other could lead to the course's seed."""

    script: Script

    def persistent_id(self, value: Any) -> None:
        is_global = isinstance(value, type) or inspect.isroutine(value)
        modules = [type(value).__module__, *([getattr(value, "__module__", None) or "builtins"] if is_global else [])]
        if not all(map(self.script.is_library, modules)):
            raise pickle.PicklingError


def _listed(brackets: str, items: list[str]) -> str:
    opening, closing = brackets[0], brackets[1]
    if sum(map(len, items)) <= _WIDTH or not any("[" in each for each in items):
        return opening + ", ".join(items) + closing
    return "\n".join([opening, *(indented(f"{each},") for each in items), closing])


def _is_plain(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "biufc" and dtype.char not in "gG"


def _file_of(value: FunctionType | type) -> str:
    if isinstance(value, FunctionType):
        return value.__code__.co_filename
    return getattr(sys.modules.get(value.__module__), "__file__", None) or ""


def _definition(value: FunctionType | type) -> tuple[ast.AST, dict[str, Any]]:
    """The parsed text of a function or class, and the variables that it can see."""
    nodes = list(ast.walk(ast.parse("".join(linecache.getlines(_file_of(value))))))
    found: list[ast.AST]
    if isinstance(value, type):
        found = [each for each in nodes if isinstance(each, ast.ClassDef) and each.name == value.__qualname__]
        around = vars(sys.modules[value.__module__])
    else:
        code = value.__code__
        functions = [each for each in nodes if isinstance(each, ast.FunctionDef | ast.Lambda)]
        found = [each for each in functions if each.lineno == code.co_firstlineno and _has_plain_defaults(each)]
        around = value.__globals__ | dict(inspect.getclosurevars(value).nonlocals)
    if len(found) != 1 or (isinstance(found[0], Definition) and found[0].name != value.__name__):
        raise Unwritable(f"the check's own {value.__name__}")
    return found[0], around


def _has_plain_defaults(node: ast.FunctionDef | ast.Lambda) -> bool:
    """Any other default was worked out from variables that may be gone."""
    return all(isinstance(each, ast.Constant | None) for each in (*node.args.defaults, *node.args.kw_defaults))
