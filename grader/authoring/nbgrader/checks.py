"""Write a notebook's test cells as pytest files, each cell as one function with the teacher's own text."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping

from msgspec import Struct

from grader.authoring.nbgrader.dependencies import Dependencies, bound_in, names_in, parsed
from grader.authoring.nbgrader.notebook import SourceCell
from grader.course.model import HIDDEN_CHECKS, PUBLIC_CHECKS
from grader.formats.cells import Role
from grader.formats.notebooks import cell_code
from grader.formats.python_source import UNPARSABLE, indented

_GIVES_NO_NUMBER = re.compile(r"(?:.*\.)?(?:assert\w*|print|display|eq_|ok_|show|close)")
_OF_MEMORY = ("shares_memory", "may_share_memory", "owndata")
_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef
_OPENINGS = {
    PUBLIC_CHECKS: "The tests of {0}, as students have them.\n\nA cell that has hidden tests earns its points there.",
    HIDDEN_CHECKS: "The test cells of {0} that have hidden tests, each whole: its points are all or nothing.",
}


class _Test(Struct):
    """A test function to write."""

    name: str
    cell: SourceCell
    code: str
    points: float


class _Edit(Struct):
    node: ast.stmt | ast.expr
    text: str


class CheckWriter:
    """Writes the checks of one notebook."""

    def __init__(self, notebook: str, cells: list[SourceCell], modules: Mapping[str, str]) -> None:
        self.notes: list[str] = []
        self._notebook, self._cells = notebook, cells
        self._dependencies = Dependencies(cells, modules)
        self._trees = [parsed(cell_code(each.tested)) for each in cells if each.given.role is Role.TEST]
        self._mentioned = set().union(*map(names_in, self._trees))
        self._api = "notebook_cells" if "notebook" in self._mentioned else "notebook"

    def files(self) -> dict[str, str]:
        """The text of each test module that has any tests, by name."""
        tests: dict[str, list[_Test]] = {PUBLIC_CHECKS: [], HIDDEN_CHECKS: []}
        known = {name for each in self._cells if each.given.is_code for name in bound_in(cell_code(each.solved))}
        only_hidden: set[str] = set()
        names: set[str] = set()
        for cell in (each for each in self._cells if each.given.role is Role.TEST):
            name = "test_" + cell.given.id.replace("-", "_").removeprefix("test_")
            while name in names:
                name += "_"
            names.add(name)
            public, whole = cell_code(cell.solved), cell_code(cell.tested)
            # Students can't run a test that needs what an earlier hidden one sets, or a solution in its own text.
            is_secret = bool(names_in(parsed(public)) & only_hidden) or cell.solved != cell.given.text
            has_hidden = is_secret or whole != public
            if not has_hidden or (parsed(public).body and not is_secret and not cell.problem):
                tests[PUBLIC_CHECKS].append(_Test(name, cell, public, 0 if has_hidden else cell.given.points))
            if has_hidden:
                tests[HIDDEN_CHECKS].append(_Test(name, cell, whole, cell.given.points))
            only_hidden |= set(bound_in(whole)) - known
        return {file: self._module(file, own) for file, own in tests.items() if own}

    def _module(self, file: str, tests: list[_Test]) -> str:
        imports, helpers = self._dependencies.for_tests([parsed(each.code) for each in tests], self._trees)
        ours = ["import pytest", "from grader import notebook" + f" as {self._api}" * (self._api != "notebook")]
        opening = _OPENINGS[file].format(self._notebook)
        top = f'"""{opening}{chr(10) * (chr(10) in opening)}"""\n\n' + "\n".join(dict.fromkeys([*imports, *ours]))
        return "\n\n\n".join([top, *helpers, *map(self._function, tests)]) + "\n"

    def _function(self, test: _Test) -> str:
        cell = test.cell
        head = (
            f'@pytest.mark.points({test.points:g})\n@{self._api}.cell("{cell.given.id}")\ndef {test.name}():\n'
            f'    """{_title(cell)}"""\n'
        )
        problem = cell.problem
        if not problem and _evaluates_a_variable(parsed(test.code)):
            problem = "it gives `eval` or `exec` a text that may be the student's, which would run in the judge"
        if not problem and _asks_about_memory(parsed(test.code)):
            problem = (
                "it asks whether arrays share memory, and gets copies. Ask in a read-only cell, and test the answer"
            )
        try:
            with warnings.catch_warnings(action="ignore"):
                body = self._body(test)
                compile(head + body, "", "exec")
        except UNPARSABLE as error:
            problem = f"it is not valid Python here ({getattr(error, 'msg', 'too deeply nested')})"
        if not problem:
            return (head + body).rstrip()
        self.notes.append(f"the test in the cell `{cell.given.id}`: {problem}.")
        kept = textwrap.indent(test.code, "    # ").replace("\0", "").rstrip()
        return f'{head}{kept}\n    pytest.fail("This cell could not be imported. Write its test here.")'

    def _body(self, test: _Test) -> str:
        """A cell's code, changed as little as a function's body needs."""
        code = _edited(test.code, list(self._edits(test, ast.parse(test.code)))).strip("\n")
        declared = textwrap.wrap(" ".join(sorted(bound_in(code))), 80, break_long_words=False)
        return "\n".join([*(f"    global {', '.join(each.split())}" for each in declared), indented(code)])

    def _edits(self, test: _Test, tree: ast.Module) -> Iterator[_Edit]:
        last = tree.body[-1] if tree.body else None
        if ast.get_docstring(tree) is not None and ";" not in test.code.split("\n")[(tree.body[0].end_lineno or 1) - 1]:
            yield _Edit(tree.body[0], "")
        if isinstance(last, ast.Expr) and test.points and _may_give_credit(last, test.code):
            value = ast.get_source_segment(test.code, last)
            yield _Edit(last, f"{self._api}.credit({value}, out_of={test.points:g})")
        for node in _outside_functions(tree):
            match node:
                case ast.Import() | ast.ImportFrom() if re.search(r"\bnose\b|\*|__future__", ast.unparse(node)):
                    statements = self._dependencies.statements(node, self._mentioned, whole=True)
                    yield _Edit(node, "; ".join(statements) or "pass")
                case ast.Call(ast.Name("locals" | "vars" | "dir"), [], []):
                    yield _Edit(node, "globals()")
                case ast.AnnAssign(ast.Name(name), _, assigned):  # a global can have no annotation
                    yield _Edit(node, f"{name} = {ast.unparse(assigned)}" if assigned else "pass")


def _may_give_credit(last: ast.Expr, code: str) -> bool:
    """Whether a cell's last line may show a number, which nbgrader takes for its points."""
    match last.value:
        case ast.Constant(str() | None) | ast.Tuple() | ast.Compare():
            return False
        case ast.Call(function) if _GIVES_NO_NUMBER.fullmatch(ast.unparse(function)):
            return False
    return not code.rstrip().endswith(";")


def _evaluates_a_variable(tree: ast.Module) -> bool:
    """Whether `eval` or `exec` gets anything but literals, and names that only loop over or are set to literals."""
    given: set[str] = set()
    literal: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.For(target, value) | ast.comprehension(target, value) | ast.Assign([target], value):
                literal |= set() if names_in(value) - literal - {"range"} else names_in(target)
            case ast.Call(ast.Name("eval" | "exec"), [text, *_]):
                given |= names_in(text)
    return bool(given - literal)


def _asks_about_memory(tree: ast.Module) -> bool:
    """Whether a test tells a view of an array from a copy."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=name) | ast.Name(name) | ast.Constant(str(name)) if name.lower() in _OF_MEMORY:
                return True
            case ast.Compare(ast.Attribute(attr="base"), [ast.Is() | ast.IsNot()]):
                return True
    return False


def _title(cell: SourceCell) -> str:
    """A test's title, which students see: the first line of its public docstring or opening comment."""
    code = cell_code(cell.given.text).strip()
    comment = code.lstrip("# ") if code.startswith("#") and not code.lstrip("# ").startswith(("%", "!")) else ""
    said = (ast.get_docstring(parsed(code)) or comment).strip().partition("\n")[0]
    plain = re.sub(r'["\\\0]', "", said).strip("# ")[:100]
    return f"{cell.given.id}: {plain}" if plain else f"The test cell {cell.given.id}"


def _outside_functions(tree: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(tree):
        if not isinstance(node, _SCOPES):
            yield node
            yield from _outside_functions(node)


def _edited(code: str, edits: list[_Edit]) -> str:
    """Replace the text of some nodes. Of two that overlap, the outer one counts."""
    data = code.encode()  # columns count bytes
    starts = [0, *(found.end() for found in re.finditer(b"\n", data))]
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda each: (each.node.lineno, each.node.col_offset)):
        node = edit.node
        assert node.end_lineno and node.end_col_offset is not None
        if (start := starts[node.lineno - 1] + node.col_offset) >= done:
            pieces += [data[done:start], edit.text.encode()]
            done = starts[node.end_lineno - 1] + node.end_col_offset
    return b"".join([*pieces, data[done:]]).decode()
