"""Works out which top-level statements depend on which, going by the global names that they use and set."""

import ast
import dis
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType

from msgspec import Struct

from grader.formats.python_source import UNPARSABLE
from grader.sandbox.compiling.program import Program

Key = tuple[str, int]  # a module, and the index of one of its statements

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_WORK = ast.Call | ast.For | ast.While | ast.comprehension | ast.Await | ast.Pow | ast.MatMult
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


class _Names(Struct):
    uses: set[str]  # now, or when a function that it defines is called
    sets: set[str]  # or changes in place
    sets_when_called: set[str]


class Dependence:
    """The dependences among one student's statements.

    It errs towards dependence: order is ignored, and all of a student's modules share their names.
    """

    def __init__(self, programs: Mapping[str, Program]) -> None:
        nodes = {(name, index): node for name, each in programs.items() for index, node in enumerate(each.nodes)}
        imported = {
            (alias.asname or alias.name).partition(".")[0]
            for node in nodes.values()
            for alias in ast.walk(node)
            if isinstance(alias, ast.alias)
        }
        self.definitions = {key for key, node in nodes.items() if _is_definition(node)}
        self._names = {key: _names(node, imported, len(programs) > 1) for key, node in nodes.items()}
        effects: dict[str, set[str]] = defaultdict(set)
        for names in self._names.values():
            for name in names.sets:
                effects[name] |= names.sets_when_called
        self._users: dict[str, list[Key]] = defaultdict(list)
        self._setters: dict[str, list[Key]] = defaultdict(list)
        for key, names in self._names.items():
            if key not in self.definitions:
                names.sets.update(*(effects[name] for name in names.uses))
            for name in names.uses:
                self._users[name].append(key)
            for name in names.sets:
                self._setters[name].append(key)

    def set_by(self, statement: Key) -> set[str]:
        """The globals that a statement sets or changes."""
        return self._names[statement].sets

    def needed(self, names: Iterable[str]) -> set[Key]:
        """The statements that set these names, or what a definition uses, directly or not."""
        found = {name for key in self.definitions for name in self._names[key].uses}.union(names)
        waiting = list(found)
        while waiting:
            for key in self._setters[waiting.pop()]:
                waiting += self._names[key].uses - found
                found |= self._names[key].uses
        return {key for name in found for key in self._setters[name]}

    def affected_by(self, names: set[str], known: set[str]) -> set[str]:
        """These names, and all that are made from them, directly or not, except by way of those that are known."""
        found = names - known
        waiting = list(found)
        while waiting:
            for key in self._users[waiting.pop()]:
                new = self._names[key].sets - found - known
                waiting += new
                found |= new
        return found


def _is_definition(node: ast.stmt) -> bool:
    """A function, class or import, or a statement that calls nothing and has no loop, such as `TOL = 1e-9`."""
    return isinstance(node, _DEFINITIONS) or not any(isinstance(each, _WORK) for each in _outside_functions(node))


def _outside_functions(statement: ast.stmt) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [statement]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _FUNCTIONS):
            waiting += ast.iter_child_nodes(node)


def _names(node: ast.stmt, imported: set[str], across_modules: bool) -> _Names:
    names = _Names(set(), set(), set())
    using = {"LOAD_NAME", "LOAD_GLOBAL", "IMPORT_FROM", *(("LOAD_ATTR", "LOAD_METHOD") if across_modules else ())}
    try:
        with warnings.catch_warnings(action="ignore"):
            top = compile(ast.Module([node], []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except UNPARSABLE:
        return names
    waiting = [top]
    while waiting:
        code = waiting.pop()
        waiting += [each for each in code.co_consts if isinstance(each, CodeType)]
        for step in dis.get_instructions(code):
            if step.opname in using:
                names.uses.add(step.argval)
            elif code is top and step.opname in ("STORE_NAME", "STORE_GLOBAL"):
                names.sets.add(step.argval)
            elif step.opname == "STORE_GLOBAL":
                names.sets_when_called.add(step.argval)
    changeable = names.uses - imported  # `plt.plot(x)` changes nothing that matters
    names.sets |= _changed(_outside_functions(node)) & changeable
    names.sets_when_called |= _changed(ast.walk(node)) & changeable - names.sets
    return names


def _changed(nodes: Iterable[ast.AST]) -> set[str]:
    """The `x` of `x[i] = 1`, `x.a = 1` and `x.append(1)`."""
    found = set()
    for node in nodes:
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                root = node.value
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                root = method.value
            case _:
                continue
        while isinstance(root, ast.Subscript | ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name):
            found.add(root.id)
    return found
