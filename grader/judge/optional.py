"""Tells where a test has its own answer to a name that the student lacks, such as a default or another spelling."""

import ast
from functools import lru_cache


@lru_cache(maxsize=64)
def optional_lines(source: str, exercise_id: str) -> set[int]:
    lines: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and _is_probe(node):
            lines.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
        elif isinstance(node, ast.Try) and _has_fallback(node, exercise_id):
            lines.update(range(node.lineno, node.handlers[0].lineno))
    return lines


def _is_probe(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and (call.func.id, len(call.args)) in (("hasattr", 2), ("getattr", 3))


def _has_fallback(node: ast.Try, exercise_id: str) -> bool:
    """A handler that gives up, or blanks several names for one that is absent, would cost the other checks too."""
    handling = [each for handler in node.handlers for each in handler.body]
    if any(isinstance(each, ast.ImportFrom) and each.module == exercise_id for each in handling):
        return True
    asks_for_one = len(node.body) == 1 and len(getattr(node.body[0], "names", ())) <= 1
    return asks_for_one and any(isinstance(each, ast.Assign) for each in handling)
