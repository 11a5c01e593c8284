"""Make a stub of a finished module."""

import ast
import re
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
_LAST_COMMENTS = re.compile(rb"(?:\n[ \t]*(?:#[^\n]*)?)*\Z")


def stub_of(text: str) -> str:
    """The module with each function and method cut down to its signature and docstring."""
    lines = text.encode().split(b"\n")  # since a node's columns count bytes
    for function in sorted(_functions(ast.parse(text)), key=lambda each: each.lineno, reverse=True):
        body = function.body if ast.get_docstring(function) is None else function.body[1:]
        if all(map(_is_placeholder, body)):
            continue
        first, end = body[0], function.end_lineno or function.lineno
        start = min([first.lineno, *(each.lineno for each in getattr(first, "decorator_list", ()))])
        before = lines[start - 1][: first.col_offset]
        deeper = re.compile(rb"[ \t]{%d,}#" % (function.col_offset + 1))
        while end < len(lines) and deeper.match(lines[end]):  # the body's comments would give it away
            end += 1
        head = _LAST_COMMENTS.sub(b"", b"\n".join(lines[function.lineno - 1 : start - 1]))
        lines[function.lineno - 1 : end] = [*(head.split(b"\n") if head else ()), before + b"raise NotImplementedError"]
    return b"\n".join(lines).decode()


def _functions(node: ast.AST) -> Iterator[Function]:
    """The functions that lie in no other function."""
    for each in ast.iter_child_nodes(node):
        if isinstance(each, Function):
            yield each
        elif not isinstance(each, ast.expr):
            yield from _functions(each)


def _is_placeholder(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise):
        return ast.unparse(statement).startswith("raise NotImplementedError")
    return isinstance(statement, ast.Pass) or (isinstance(statement, ast.Expr) and ast.unparse(statement) == "...")
