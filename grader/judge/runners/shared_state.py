"""Whether a course's module can change anything that the next student's run would see.

It can't if it uses only functions and constants from a short list of libraries. Whatever is not recognised here
counts as a change, which costs only time: the module then runs in a process that is thrown away.
"""

import ast
import importlib
import re
from collections.abc import Container
from types import ModuleType

_LIBRARIES = {
    *("numpy", "numpy.linalg", "numpy.random", "numpy.testing", "numpy.fft", "math", "cmath", "random", "fractions"),
    *("collections", "collections.abc", "itertools", "functools", "dataclasses", "copy", "re", "textwrap", "string"),
}
_PYTEST = {"mark", "param", "fixture", "approx", "raises", "warns", "fail", "skip"}
# The global generators are seeded anew for each student, so only these have a lasting effect or reach further.
_SETS_OR_REACHES = re.compile(r"_.*|set.*|reg.*|wraps|update_wrapper|total_ordering|test|suppress_warnings|run.*")
_BUILTINS = {"setattr", "delattr", "vars", "globals", "eval", "exec", "open", "breakpoint"}
_FIXTURES = {
    "monkeypatch",
    "request",
    "pytestconfig",
    "metafunc",
    "caplog",
    "tmp_path_factory",
    "tmpdir_factory",
    "tmpdir",
}
_CONSTANTS = (int, float, complex, str, type(None))


def leaves_no_state(text: str, course_modules: Container[str]) -> bool:
    """`course_modules` may be imported too: they run afresh for each student, and are each examined for themselves."""
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except SyntaxError:
        return False
    libraries: dict[str, str] = {}  # the names that stand for one
    for node in nodes:
        for name, dotted in _bound_by(node):
            top = dotted.partition(".")[0]
            if top in course_modules or top in ("grader", "__future__"):
                continue
            if dotted in _LIBRARIES or dotted == "pytest":
                libraries[name] = dotted if isinstance(node, ast.ImportFrom) or name != top else top
            elif not _is_harmless(dotted):
                return False
    parents = {node.value: node for node in nodes if isinstance(node, ast.Attribute)}
    return all(_is_plain(node, libraries, parents) for node in nodes)


def _bound_by(node: ast.AST) -> list[tuple[str, str]]:
    """The names that an import statement sets, each with the dotted name that it imports."""
    if isinstance(node, ast.Import):
        return [(each.asname or each.name.partition(".")[0], each.name) for each in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(each.asname or each.name, f"{node.module}.{each.name}") for each in node.names]
    return []


def _is_plain(node: ast.AST, libraries: dict[str, str], parents: dict[ast.expr, ast.Attribute]) -> bool:
    if isinstance(node, ast.Attribute):
        is_own = isinstance(node.value, ast.Name) and node.value.id == "self"
        is_read = isinstance(node.ctx, ast.Load) and not _SETS_OR_REACHES.fullmatch(node.attr)
        return is_own or is_read or node.attr in ("__name__", "setflags", "setdefault")
    if isinstance(node, ast.arg):
        return node.arg not in _FIXTURES
    if not isinstance(node, ast.Name):
        return True
    if node.id not in libraries:
        return node.id not in _BUILTINS and (not node.id.startswith("__") or node.id in ("__name__", "__file__"))
    dotted, outer = libraries[node.id], parents.get(node)
    while outer and (dotted := f"{dotted}.{outer.attr}") in _LIBRARIES:
        outer = parents.get(outer)
    return outer is not None and _is_harmless(dotted)


def _is_harmless(dotted: str) -> bool:
    """Whether this names a function, a class or a constant of one of the listed libraries."""
    module, _, name = dotted.rpartition(".")
    if module == "pytest":
        return name in _PYTEST
    if module not in _LIBRARIES or _SETS_OR_REACHES.fullmatch(name):
        return False
    value = getattr(importlib.import_module(module), name, ModuleType(name))
    return callable(value) or isinstance(value, _CONSTANTS) or dotted in ("numpy.r_", "numpy.c_", "numpy.s_")
