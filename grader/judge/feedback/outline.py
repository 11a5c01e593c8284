"""Where a student's source defines and sets each name. It goes by the text alone, and asks the child nothing."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from msgspec import Struct

from grader.record import Place
from grader.sandbox import Program

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
_SCOPES = Definition | ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_NAMING = {ast.Name, ast.AugAssign, ast.arg, ast.ExceptHandler, ast.FunctionDef, ast.ClassDef, ast.alias, ast.Global}
_MAX_IMPORTS_FOLLOWED = 10


class Binding(Struct):
    """A place at which a module sets a name, or a class has a method."""

    program: Program
    name: str  # a method's is `Class.method`
    node: ast.stmt  # the statement that does it
    index: int  # of the top-level statement that holds it

    def place(self, line: int = 0) -> Place:
        """One of its lines, or else its first."""
        return self.program.source.place(line or self.node.lineno, self.name)

    def holds(self, line: int) -> bool:
        """Whether a line lies in it."""
        return self.node.lineno <= line <= (self.node.end_lineno or self.node.lineno)

    @property
    def methods(self) -> list["Binding"]:
        """Its methods, if it is a class."""
        body = self.node.body if isinstance(self.node, ast.ClassDef) else []
        functions = [each for each in body if isinstance(each, Function)]
        return [Binding(self.program, f"{self.name}.{each.name}", each, self.index) for each in functions]


class Outline:
    """The names of one student's modules. Each module is read when it is first needed."""

    def __init__(self, programs: Mapping[str, Program]) -> None:
        self.programs = programs
        self.runs_before = 0  # if set, the main module's statements from this line on have not run
        self._bindings: dict[str, dict[str, list[Binding]]] = {}

    def bindings(self, program: Program, name: str) -> list[Binding]:
        """The statements that set one of a module's globals, in order."""
        found = self._of(program).get(name, [])
        if self.runs_before and program is next(iter(self.programs.values())):
            return [each for each in found if each.node.lineno < self.runs_before]
        return found

    def find(self, root: str, *, is_called: bool) -> Binding | None:
        """The statement from which a global of the main module, or a package's `module.name`, has its value."""
        module, _, name = root.rpartition(".")
        program = self.programs.get(module) or next(iter(self.programs.values()), None)
        return self.last(program, name, is_called=is_called) if program else None

    def last(self, program: Program, name: str, *, is_called: bool) -> Binding | None:
        """The same within one module. An import is followed into the student's other modules."""
        found = None
        for _ in range(_MAX_IMPORTS_FOLLOWED):
            if not (setting := self.in_effect(program, name, is_called=is_called)):
                return found or self._anywhere(name)  # by `import *`
            found = setting[-1]
            if not (isinstance(found.node, ast.ImportFrom) and (home := self._imported(found.node))):
                break
            program = home
            name = next(each.name for each in found.node.names if (each.asname or each.name) == name)
        return found

    def in_effect(self, program: Program, name: str, *, is_called: bool) -> list[Binding]:
        """`bindings`, without those that only wrap a function, or in a notebook only try it out."""
        found = self.bindings(program, name)
        if not is_called or not any(isinstance(each.node, Definition) for each in found):
            return found
        return [each for each in found if not _keeps_function(each)]

    def replaces_a_name(self, program: Program) -> bool:
        """Whether a module sets any name twice, or sets a built-in's."""
        return any(len(found) > 1 or hasattr(builtins, name) for name, found in self._of(program).items())

    def around(self, program: Program, line: int) -> Binding | None:
        """The top-level function, or the method, that a line lies in."""
        definitions = (each for found in self._of(program).values() for each in found)
        outer = next((each for each in definitions if isinstance(each.node, Definition) and each.holds(line)), None)
        return outer and next((each for each in outer.methods if each.holds(line)), outer)

    def program_at(self, place: Place) -> Program | None:
        """The module that a place lies in."""
        return self._by_file.get(place.file)

    @cached_property
    def _by_file(self) -> dict[str, Program]:
        return {each.source.file: each for each in reversed(list(self.programs.values()))}

    def _anywhere(self, name: str) -> Binding | None:
        found = [each[-1] for program in self.programs.values() if (each := self.bindings(program, name))]
        definitions = [each for each in found if isinstance(each.node, Definition)]
        return definitions[0] if len(definitions) == 1 else None

    def _imported(self, node: ast.ImportFrom) -> Program | None:
        module = node.module or ""
        relative = (each for name, each in self.programs.items() if node.level and name.endswith(f".{module}"))
        return self.programs.get(module) or next(relative, None)

    def _of(self, program: Program) -> dict[str, list[Binding]]:
        if program.name not in self._bindings:
            found = self._bindings[program.name] = defaultdict(list)
            for index, top in enumerate(program.nodes):
                for name, node in _names_set(top):
                    found[name].append(Binding(program, name, node, index))
            for each in found.values():
                each.sort(key=lambda binding: binding.node.lineno)
        return self._bindings[program.name]


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all within them, but for the insides of functions, classes and comprehensions."""
    waiting = list(nodes)
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _SCOPES):
            waiting += ast.iter_child_nodes(node)


@lru_cache(maxsize=32)
def globals_read(node: ast.AST) -> tuple[str, ...]:
    """The names that some code reads and, if it is a function or class, doesn't set itself."""
    read: dict[str, None] = {}
    own, declared = set(), set()
    for each in (each for each in ast.walk(node) if type(each) in _NAMING):
        match each:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                read[name] = None
            case ast.Name(name) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
                own.add(name)
            case ast.FunctionDef(name) | ast.ClassDef(name) if each is not node:
                own.add(name)
            case ast.alias(name, alias):
                own.add(alias or name.partition(".")[0])
            case ast.Global(names):
                declared.update(names)
    hidden = own - declared if isinstance(node, Definition) else set()
    return tuple(name for name in read if name not in hidden)


def _names_set(top: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    waiting: list[tuple[ast.AST, ast.stmt]] = [(top, top)]
    while waiting:
        node, statement = waiting.pop()
        statement = node if isinstance(node, ast.stmt) else statement
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                yield name, statement
            case ast.alias(name, alias):
                yield alias or name.partition(".")[0], statement
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                waiting += [(each, statement) for each in node.orelse]
            case ast.AnnAssign(value=None):
                pass
            case _ if not isinstance(node, _SCOPES):
                waiting += [(each, statement) for each in ast.iter_child_nodes(node)]


def _keeps_function(binding: Binding) -> bool:
    match binding.node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Import() | ast.ImportFrom():
            return False
        case ast.Assign(value=ast.Lambda() | ast.Name() | ast.Attribute()):
            return False
    return binding.program.source.is_notebook or binding.name in globals_read(binding.node)
