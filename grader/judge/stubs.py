"""Tells which functions a student left as they were in the stub."""

import ast
import hashlib

from grader.sandbox import Program


def to_be_written(stub: Program, reference: Program) -> dict[str, str]:
    """The stub's functions that the reference changes, each with its shape."""
    solved = {node.name: _shape(node) for node in _functions(reference)}
    return {node.name: shape for node in _functions(stub) if solved.get(node.name) != (shape := _shape(node))}


def left_unwritten(program: Program, stub_functions: dict[str, str]) -> set[str]:
    """Functions that must behave as the stub's do: the same body, which uses nothing else of the student's."""
    same = [
        node
        for node in _functions(program)
        if (shape := stub_functions.get(node.name)) and shape.startswith(_outline(node)) and shape == _shape(node)
    ]
    if not same:
        return set()
    return {node.name for node in same if not _bound_elsewhere(program, node) & {node.name, *_names(node, ast.Load)}}


def _functions(program: Program) -> list[ast.FunctionDef]:
    return list({node.name: node for node in program.nodes if isinstance(node, ast.FunctionDef)}.values())


def _body(node: ast.FunctionDef) -> list[ast.stmt]:
    return node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body


def _outline(node: ast.FunctionDef) -> str:
    """Cheap, and nearly always enough to tell two bodies apart."""
    body = _body(node)
    return f"{len(body)} {type(body[-1]).__name__ if body else ''} "


def _shape(node: ast.FunctionDef) -> str:
    try:
        dump = "".join(map(ast.dump, [*_body(node), *node.decorator_list, *node.args.defaults]))
    except RecursionError:
        dump = ""
    return _outline(node) + hashlib.sha256(dump.encode()).hexdigest()[:16]


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}


def _bound_elsewhere(program: Program, function: ast.FunctionDef) -> set[str]:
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
