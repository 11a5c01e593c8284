"""In the judge: a student's source as separately compiled top-level statements. Nothing here runs it."""

import __future__

import ast
import marshal
import re
import warnings
from collections.abc import Container, Iterable, Iterator

from msgspec import Struct

from grader.record import Place, Source
from grader.sandbox.importing import code_filename

_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINES = re.compile(r"^(?:async\s+)?(?:def|class)\s+(\w+)", re.MULTILINE)
_UNFINISHED = re.compile(r"never closed|unterminated triple|unexpected EOF")
_MAX_PARSED = 5 << 20  # characters parsed while recovering from errors
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Statement(Struct):
    code: bytes
    line: int
    risky: bool  # it could hang or crash
    defines: bool  # a definition or an import, which is kept even when other statements are given up


class SyntaxFault(Struct):
    place: Place
    message: str
    names: list[str]  # what the lost lines would have defined


class Program:
    """One module. A syntax error costs only the top-level statement that holds it."""

    def __init__(self, name: str, source: Source) -> None:
        self.name = name
        self.source = source
        self.statements: list[Statement] = []
        self.faults: list[SyntaxFault] = []
        self.nodes: list[ast.stmt] = []
        self._flags = 0
        self._parsed = 0
        with warnings.catch_warnings(action="ignore"):
            for first_line, text in self._cells():
                for node in self._parse(text, first_line):
                    self._compile(node)

    def _cells(self) -> list[tuple[int, str]]:
        if not self.source.cells:
            return [(1, self.source.text)]
        lines = self.source.text.split("\n")
        starts = sorted({1, *(first for _, first in self.source.cells)})
        ends = [*starts[1:], len(lines) + 1]
        return [(first, "\n".join(lines[first - 1 : end - 1])) for first, end in zip(starts, ends, strict=True)]

    def _parse(self, text: str, first_line: int) -> list[ast.stmt]:
        try:
            return ast.parse("\n" * (first_line - 1) + text).body
        except _UNPARSABLE:
            return list(self._recover(text.split("\n"), first_line))

    def _recover(self, lines: list[str], first_line: int) -> Iterator[ast.stmt]:
        starts = [0] + [
            index
            for index, line in enumerate(lines)
            if index and _STARTS_STATEMENT.match(line) and not lines[index - 1].startswith("@")
        ]
        ends = [*starts[1:], len(lines)]
        block = 0
        while block < len(starts):
            nodes, last = self._longest_needed(lines, starts[block], ends[block:], first_line)
            yield from nodes
            block += last + 1

    def _longest_needed(self, lines: list[str], start: int, ends: list[int], first: int) -> tuple[list[ast.stmt], int]:
        """Parse one block, with those after it if a string or bracket runs on into them."""
        first_error: BaseException | None = None
        for extra, end in enumerate(ends):
            text = "\n".join(lines[start:end])
            self._parsed += len(text)
            try:
                return ast.increment_lineno(ast.parse(text), first + start - 1).body, extra
            except _UNPARSABLE as error:
                first_error = first_error or error
                if not _UNFINISHED.search(str(error)) or self._parsed > _MAX_PARSED:
                    break
        line = first + start + min(getattr(first_error, "lineno", None) or 1, ends[0] - start) - 1
        self._fault(first_error, line, "\n".join(lines[start : ends[0]]))
        return [], 0

    def _compile(self, node: ast.stmt) -> None:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            self._flags |= __future__.annotations.compiler_flag * any(a.name == "annotations" for a in node.names)
            return
        try:
            module = ast.Module([node], [])
            code = compile(module, code_filename(self.name), "exec", self._flags, dont_inherit=True, optimize=0)
            defines = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom) or (
                isinstance(node, ast.Assign | ast.AnnAssign) and _is_constant(node.value)
            )
            self.statements.append(Statement(marshal.dumps(code), node.lineno, _is_risky(node), defines))
            self.nodes.append(node)
        except _UNPARSABLE as error:
            self._fault(error, getattr(error, "lineno", None) or node.lineno, f"def {getattr(node, 'name', '')}")

    def _fault(self, error: BaseException | None, line: int, text: str) -> None:
        message = error.msg if isinstance(error, SyntaxError) else "this is too deeply nested, or not text"
        message = re.sub(r" \(detected at line \d+\)| on line \d+", "", message)  # those count from the block
        self.faults.append(SyntaxFault(self.source.place(line), message, _DEFINES.findall(text)))


def library_imports(programs: Iterable[Program], libraries: Container[str]) -> list[str]:
    """Every module of these libraries that an import statement may mean, at any depth."""
    found = {name for program in programs for name in _imports(program.nodes)}
    return sorted(name for name in found if name.partition(".")[0] in libraries)


def _is_constant(node: ast.expr | None) -> bool:
    return node is None or isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _is_risky(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return bool(node.decorator_list) or not all(map(_is_constant, [*node.args.defaults, *node.args.kw_defaults]))
    if isinstance(node, ast.Import):
        return any(alias.name != "numpy" for alias in node.names)
    return not (isinstance(node, ast.Expr) and _is_constant(node.value))


def _imports(nodes: list[ast.stmt]) -> Iterator[str]:
    pending: list[ast.AST] = list(nodes)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            if node.module and not node.level:
                yield node.module
                yield from (f"{node.module}.{alias.name}" for alias in node.names if alias.name.islower())
        elif hasattr(node, "body") or isinstance(node, ast.Match):
            for field in ("body", "orelse", "finalbody", "handlers", "cases"):
                pending += getattr(node, field, ())
