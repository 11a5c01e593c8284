"""Decide whether a course's module can change anything that the next student's run would see.

It can't if it uses only functions and constants from a short list of libraries. Whatever is not recognised here
counts as a change, which costs only time: the module then runs in a process that is thrown away.
"""

import ast
import functools
import pkgutil
import re
from collections.abc import Container, Mapping
from types import ModuleType

_LIBRARIES = {
    *("numpy", "numpy.linalg", "numpy.random", "numpy.testing", "numpy.fft", "math", "cmath", "random", "fractions"),
    *("collections", "collections.abc", "itertools", "functools", "dataclasses", "copy", "re", "textwrap", "string"),
    *("grader.expect", "grader.figures", "grader.maths.answers", "grader.maths.errors"),
    *("scipy.linalg", "scipy.optimize", "sklearn.datasets", "sklearn.decomposition", "sklearn.impute", "unicodedata"),
    *(
        "sklearn.linear_model",
        "sklearn.metrics",
        "sklearn.model_selection",
        "sklearn.pipeline",
        "sklearn.preprocessing",
    ),
}
_PARTS_OF_LIBRARIES = {
    "pytest": {"mark", "param", "fixture", "approx", "raises", "warns", "fail", "skip"},
    "contextlib": {"suppress", "nullcontext"},
    "csv": {"reader", "DictReader", "Sniffer", "Error"},
    "io": {"StringIO", "BytesIO"},
    "typing": {"Any", "NamedTuple"},
}
_PACKAGES = {"grader", "grader.maths", "scipy", "sklearn"}  # on the way to listed libraries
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


def leaves_no_state(text: str, course_modules: Container[str], exported: Mapping[str, str] | None = None) -> bool:
    """Whether running this module changes nothing that outlasts it.

    `course_modules` may be imported too: they run afresh for each student, and are each examined for themselves.
    They pass on the libraries that they import, as `from work import *` passes on `plt`. `exported` has those, by name.
    """
    nodes = _nodes(text)
    if nodes is None:
        return False
    exported = exported or {}
    libraries = dict(exported)  # by the names that stand for them
    from_course: set[str] = set()
    for node in nodes:
        for name, dotted in _bound_by(node):
            top, last = dotted.partition(".")[0], dotted.rpartition(".")[2]
            if top in course_modules:
                from_course.add(name)
                if last in exported:
                    libraries[name] = exported[last]
            elif not (top == "__future__" or _is_library(dotted) or _is_harmless(dotted)):
                return False
    libraries |= _libraries_bound_by(nodes)
    parents = {node.value: node for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in libraries:
            is_safe = _is_harmless_use(libraries[node.id], node, parents)
        elif isinstance(node, ast.Attribute) and node.attr in exported and _root_of(node) in from_course:
            is_safe = _is_harmless_use(exported[node.attr], node, parents)
        else:
            is_safe = _is_plain(node)
        if not is_safe:
            return False
    return True


def libraries_bound_in(text: str) -> dict[str, str]:
    """The listed libraries that a module imports, by the names that it gives them."""
    return _libraries_bound_by(_nodes(text) or [])


@functools.lru_cache(maxsize=8)
def _nodes(text: str) -> list[ast.AST] | None:
    try:
        return list(ast.walk(ast.parse(text)))
    except SyntaxError:
        return None


def _libraries_bound_by(nodes: list[ast.AST]) -> dict[str, str]:
    libraries = {}
    for node in nodes:
        for name, dotted in _bound_by(node):
            if _is_library(dotted):
                # `import numpy.linalg` binds `numpy`.
                binds_package = isinstance(node, ast.Import) and name == dotted.partition(".")[0]
                libraries[name] = name if binds_package else dotted
    return libraries


def _is_library(dotted: str) -> bool:
    """Whether this is a listed library, or a package on the way to one."""
    return dotted in _LIBRARIES or dotted in _PARTS_OF_LIBRARIES or dotted in _PACKAGES


def _root_of(node: ast.expr) -> str:
    """The `a` of `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _bound_by(node: ast.AST) -> list[tuple[str, str]]:
    """The names that an import statement sets, each with the dotted name that it imports."""
    if isinstance(node, ast.Import):
        return [(each.asname or each.name.partition(".")[0], each.name) for each in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(each.asname or each.name, f"{node.module}.{each.name}") for each in node.names]
    return []


def _is_plain(node: ast.AST) -> bool:
    """Whether a node that names no library sets no attribute, and uses no far-reaching builtin or fixture."""
    if isinstance(node, ast.Attribute):
        is_own = isinstance(node.value, ast.Name) and node.value.id == "self"
        is_read = isinstance(node.ctx, ast.Load) and not _SETS_OR_REACHES.fullmatch(node.attr)
        return is_own or is_read or node.attr in ("__name__", "setflags", "setdefault")
    if isinstance(node, ast.arg):
        return node.arg not in _FIXTURES
    if isinstance(node, ast.keyword):
        return node.arg != "n_jobs"  # joblib keeps the processes that it starts
    if isinstance(node, ast.Name):
        return node.id not in _BUILTINS and (not node.id.startswith("__") or node.id in ("__name__", "__file__"))
    return True


def _is_harmless_use(library: str, node: ast.expr, parents: dict[ast.expr, ast.Attribute]) -> bool:
    """Whether a node that stands for a library only leads to something harmless in it, as `np` does in `np.eye`."""
    dotted, outer = library, parents.get(node)
    while outer and _is_library(dotted := f"{dotted}.{outer.attr}"):
        outer = parents.get(outer)
    return outer is not None and _is_harmless(dotted)


def _is_harmless(dotted: str) -> bool:
    """Whether this names a function, a class or a constant of one of the listed libraries."""
    module, _, name = dotted.rpartition(".")
    if module in _PARTS_OF_LIBRARIES:
        return name in _PARTS_OF_LIBRARIES[module]
    if module not in _LIBRARIES or _SETS_OR_REACHES.fullmatch(name):
        return False
    value = getattr(pkgutil.resolve_name(module), name, ModuleType(name))
    return callable(value) or isinstance(value, _CONSTANTS) or dotted in ("numpy.r_", "numpy.c_", "numpy.s_")
