"""Find the functions and variables that a student has not written, so that their checks count as missing."""

import ast
from collections.abc import Collection
from types import EllipsisType

from msgspec import Struct

from grader.formats.python_source import Definition, Scan, scan
from grader.formats.stubs import is_unwritten
from grader.formats.variables import PLACEHOLDERS, variables
from grader.sandbox import Program


class Names(Struct):
    """What an exercise asks for."""

    functions: list[str]
    variables: list[str]


def to_write(stub: Program, reference: Program) -> Names:
    """The stub's functions that the reference fills in, and its blank variables to which that gives a value."""
    solved = variables(reference.source.text).written | _set_at_top_level(reference)
    return Names(_functions_to_write(stub, reference), sorted(variables(stub.source.text).blank & solved))


def unwritten(program: Program, stub: str, asked: Names) -> set[str]:
    """What of this the student's code leaves as it is in the stub."""
    blank = variables(program.source.text).blank.intersection(asked.variables) if asked.variables else frozenset()
    return _unwritten_functions(program, stub, asked.functions) | (blank and blank - _may_be_set(program))


def _set_at_top_level(program: Program) -> set[str]:
    """The names that are bound outside functions and classes, to more than a placeholder."""
    statements = [each for each in program.nodes if not isinstance(each, ast.FunctionDef | ast.ClassDef)]
    return {name for each in statements if not _is_placeholder(each) for name in _names(each, ast.Store)}


def _may_be_set(program: Program) -> set[str]:
    """Those names, and any that an import, a definition or a function might set."""
    names = _set_at_top_level(program)
    for node in (each for statement in program.nodes for each in ast.walk(statement)):
        match node:
            case ast.Global():
                names.update(node.names)
            case ast.FunctionDef() | ast.ClassDef():
                names.add(node.name)
            case ast.alias(name="*") | ast.Name(id="globals" | "exec"):
                return set(variables(program.source.text).blank)
            case ast.alias():
                names.add(node.asname or node.name)
    return names


def _is_placeholder(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return False
    values = statement.value.elts if isinstance(statement.value, ast.Tuple) else [statement.value]
    return all(each is None or _spelling(each) in PLACEHOLDERS for each in values)


def _spelling(value: ast.expr) -> str:
    """How a name, `None` or `...` is written; else ""."""
    match value:
        case ast.Name() | ast.Constant(None | EllipsisType()):
            return ast.unparse(value)
    return ""


def _functions_to_write(stub: Program, reference: Program) -> list[str]:
    """The names of the stub's functions that the reference fills in or changes."""
    solved = {node.name: _implementation(node) for node in _functions(reference)}
    names = [node.name for node in _functions(stub) if solved.get(node.name) != _implementation(node)]
    left = {node.name for node in _unwritten(reference, stub.source.text, names)}
    return [name for name in names if name not in left]


def _unwritten_functions(program: Program, stub: str, names: Collection[str]) -> set[str]:
    """Those of the named functions that are unwritten, and that nothing else in the student's code can affect."""
    decorated = {each.name for each in scan(stub).definitions if each.start < each.header_start}
    return {
        node.name
        for node in _unwritten(program, stub, names)
        # The student's decorator may do the work of an empty function, as `singledispatch` does.
        if node.name in decorated or not node.decorator_list
        if _bound_elsewhere(program, node).isdisjoint({node.name, *_names(node, ast.Load)})
    }


def _implementation(node: ast.FunctionDef) -> list[str]:
    """A function without its docstring and annotations, which an author may add to a helper that is given."""
    body = node.body if ast.get_docstring(node, clean=False) is None else node.body[1:]
    try:
        return [ast.dump(each) for each in (*body, *node.decorator_list, *node.args.defaults)]
    except RecursionError:
        return []


def _unwritten(program: Program, stub: str, names: Collection[str]) -> list[ast.FunctionDef]:
    """The unwritten ones among the definitions that will run. A syntax error may have cost a later one."""
    lines = program.source.text.split("\n")
    stubs = {each.name: [each] for each in scan(stub).definitions}
    return [
        node
        for node in _functions(program)
        if node.name in names and not _adds_a_return(node, stubs.get(node.name, []))
        if (own := _definition(node, lines)) and is_unwritten(own, stubs.get(node.name, []))
    ]


def _adds_a_return(node: ast.FunctionDef, stubs: list[Definition]) -> bool:
    """Whether a function ends in a `return` that its stub lacks. That tells most written ones at once."""
    return isinstance(node.body[-1], ast.Return) and not any("return" in each.code for each in stubs)


def _definition(node: ast.FunctionDef, lines: list[str]) -> Definition | None:
    """A parsed function as text. None if it is indented, as under a notebook's `if __name__ == "__main__"`."""
    first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
    text = "\n".join(lines[first - 1 : node.end_lineno])
    return next((each for each in Scan(text).definitions if each.name == node.name and each.end == len(text)), None)


def _functions(program: Program) -> list[ast.FunctionDef]:
    """The last top-level function of each name."""
    return list({node.name: node for node in program.nodes if isinstance(node, ast.FunctionDef)}.values())


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}


def _bound_elsewhere(program: Program, function: ast.FunctionDef) -> set[str]:
    """The names that the rest of the program binds, and by which it could change what a function does."""
    bound: set[str] = set()
    for node in program.nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            bound |= {node.name} - {function.name}
            continue
        bound |= _names(node, ast.Store)
        for each in ast.walk(node):
            if isinstance(each, ast.FunctionDef):
                bound.add(each.name)
            elif isinstance(each, ast.ImportFrom) and each.lineno > function.lineno:
                bound |= {function.name if alias.name == "*" else alias.asname or alias.name for alias in each.names}
    return bound
