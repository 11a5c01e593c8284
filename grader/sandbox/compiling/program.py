"""Compiles a student's source as separate top-level statements. Nothing here runs it."""

import __future__

import ast
import copy
import keyword
import marshal
import re
import warnings
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from types import CodeType

from msgspec import Struct

from grader.formats.python_source import UNPARSABLE, Import, Scan, defined_names, parsed_imports
from grader.record import Place, Source
from grader.sandbox.compiling.splitting import Broken, Parsed, Splitter, Surplus, Unparsed, explain
from grader.sandbox.protocol.messages import code_filename

_MAIN_GUARD = re.compile(r"""\Aif __name__ ?== ?(["'])__main__\1""")
_MAX_NAMES = 1000  # in the outline of a statement that is not parsed


class Statement(Struct):
    """One compiled top-level statement."""

    code: bytes  # marshalled: a code object, or the (text, line, flags) of one that the child must compile
    line: int
    risky: bool  # it could hang or crash


class SyntaxFault(Struct):
    """A statement that is left out because of a syntax error."""

    place: Place
    message: str
    names: list[str]  # what the lost lines would have defined


class Program:
    """One of the student's modules, compiled. A syntax error costs only the top-level statement that holds it."""

    def __init__(self, name: str, source: Source) -> None:
        self.name = name
        self.source = source
        self.statements: list[Statement] = []
        self.nodes: list[ast.stmt] = []  # one for each statement; only an outline, if it was not parsed
        self.faults: list[SyntaxFault] = []
        self.surplus: Place | None = None  # the first statement that is left out, since there are too many
        self.surplus_names: set[str] = set()  # what those would have set
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if source.is_notebook else 0
        splitter = Splitter(len(source.text))
        with warnings.catch_warnings(action="ignore"):
            for first_line, text in self._cells():
                self._add_cell(splitter, text, first_line)

    @cached_property
    def imports(self) -> list[Import]:
        """The absolute imports; a relative one can only mean a module of the student's."""
        return [each for each in parsed_imports(self.nodes) if not each.level]

    def statements_in(self, lines: range) -> list[int]:
        """The indexes of the statements that begin on these lines."""
        start, stop = (
            bisect_left(self.statements, line, key=lambda each: each.line) for line in (lines.start, lines.stop)
        )
        return list(range(start, stop))

    def code_in(self, lines: range) -> list[CodeType]:
        """The code of those statements, less any that was too long to compile here."""
        loaded = (marshal.loads(self.statements[index].code) for index in self.statements_in(lines))
        return [code for code in loaded if isinstance(code, CodeType)]

    def _cells(self) -> list[tuple[int, str]]:
        if not self.source.cells:
            return [(1, self.source.text)]
        lines = self.source.text.split("\n")
        starts = sorted({1, *(first for _, first in self.source.cells)})
        ends = [*starts[1:], len(lines) + 1]
        return [(first, "\n".join(lines[first - 1 : end - 1])) for first, end in zip(starts, ends, strict=True)]

    def _add_cell(self, splitter: Splitter, text: str, first_line: int) -> None:
        has_output = self.source.is_notebook and bool(self.source.cells) and not text.rstrip().endswith(";")
        pieces, surplus = [], set()
        for piece in splitter.pieces(text, first_line):
            if isinstance(piece, Surplus):
                self.surplus = self.surplus or self.source.place(piece.line)
                surplus.add(piece.text)
            else:
                pieces.append(piece)
        if surplus:
            self.surplus_names |= Scan("\n".join(surplus)).changed
        for piece in pieces:
            if isinstance(piece, Parsed):
                for node in piece.nodes:
                    for part in self._parts(node):
                        self._compile(part, has_output and piece is pieces[-1] and part is piece.nodes[-1])
            elif isinstance(piece, Broken):
                self._fault(piece.message, piece.line, piece.text)
            else:
                self._add_unparsed(piece)

    def _parts(self, node: ast.stmt) -> Iterator[ast.stmt]:
        """A statement as those that run, and fail, one by one."""
        if isinstance(node, ast.Import | ast.ImportFrom) and len(node.names) > 1:
            for alias in node.names:
                part = copy.copy(node)
                part.names = [alias]
                yield part
        elif self.source.is_notebook and isinstance(node, ast.If):
            node.test = _as_main(node.test)
            if _is_main_guard(node.test):
                for each in node.body:
                    yield from self._parts(each)
            else:
                yield node
        else:
            yield node

    def _compile(self, node: ast.stmt, is_output: bool) -> None:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            if node.names[0].name == "annotations":
                self._flags |= __future__.annotations.compiler_flag
            return
        tree: ast.Module | ast.Expression = ast.Module([node], [])
        mode = "exec"
        if is_output and isinstance(node, ast.Expr):
            tree, mode = ast.Expression(node.value), "eval"  # its value becomes `_`
        elif self.statements and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            tree = ast.Module([], [])  # on its own, a string would become the module's docstring
        try:
            code = compile(tree, code_filename(self.name), mode, self._flags, dont_inherit=True, optimize=0)
            self.statements.append(Statement(marshal.dumps(code), node.lineno, _is_risky(node)))
            self.nodes.append(node)
        except UNPARSABLE as error:
            line = getattr(error, "lineno", None) or node.lineno
            self._fault(explain(error), line, f"def {getattr(node, 'name', '')}")

    def _add_unparsed(self, piece: Unparsed) -> None:
        text = _MAIN_GUARD.sub("if True", piece.text) if self.source.is_notebook else piece.text
        self.statements.append(Statement(marshal.dumps((text, piece.line, self._flags)), piece.line, risky=True))
        self.nodes.append(ast.increment_lineno(_outline(text), piece.line - 1))

    def _fault(self, message: str, line: int, text: str) -> None:
        self.faults.append(SyntaxFault(self.source.place(line), message, defined_names(text)))


def library_imports(programs: Iterable[Program], libraries: Container[str]) -> list[str]:
    """Every module of these libraries that an import statement may mean, at any depth."""
    found = set()
    for each in (each for program in programs for each in program.imports):
        found |= {each.module, *(f"{each.module}.{name}" for name in each.names if name.islower())}
    return sorted(name for name in found if name.partition(".")[0] in libraries)


def tried_imports(programs: Iterable[Program]) -> list[str]:
    """The top-level modules that are imported under a `try`, so that the code expects to do without them."""
    return sorted({each.module.partition(".")[0] for program in programs for each in program.imports if each.is_tried})


def _as_main(test: ast.expr) -> ast.expr:
    """A condition in which `__name__` has the value that it has in a notebook."""
    match test:
        case ast.Name("__name__"):
            return ast.copy_location(ast.Constant("__main__"), test)
        case ast.Compare():
            test.left, *test.comparators = map(_as_main, [test.left, *test.comparators])
        case ast.BoolOp():
            test.values = list(map(_as_main, test.values))
    return test


def _is_main_guard(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
    return False


def _outline(text: str) -> ast.stmt:
    """A short statement that seems to use, set and import the same names."""

    def listed(names: Iterable[str]) -> str:
        return ", ".join(sorted(name for name in names if _is_name(name))[:_MAX_NAMES])

    code = Scan(text)
    imports = code.imports[:_MAX_NAMES]
    bound = code.changed | code.imported
    modules = [each.module for each in imports if all(map(_is_name, each.module.split(".")))]
    lines = [f"[{listed(bound)}] = [{listed(code.mentioned)}]", *(f"import {module}" for module in modules)]
    return ast.parse(f"if True: {'; '.join(lines)}").body[0]


def _is_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word) and word != "__debug__"


def _is_constant(node: ast.expr | None) -> bool:
    return node is None or isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _is_risky(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return bool(node.decorator_list) or not all(map(_is_constant, [*node.args.defaults, *node.args.kw_defaults]))
    if isinstance(node, ast.Import):
        return any(alias.name != "numpy" for alias in node.names)
    return not (isinstance(node, ast.Expr) and _is_constant(node.value))
