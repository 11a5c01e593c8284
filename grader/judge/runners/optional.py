"""Find where a test has a fallback for a name that the student lacks, such as a default or another spelling."""

import ast
import re
from functools import lru_cache

_NONE = re.compile(r"None|getattr\([^()]*, None\)")


@lru_cache(maxsize=64)
def optional_lines(source: str, exercise_id: str) -> set[int]:
    """The lines on which an absent name should raise AttributeError at once, so that the test's fallback runs."""
    nodes = list(ast.walk(ast.parse(source)))
    blanks = _blanks(nodes)
    lines: set[int] = set()
    for node in nodes:
        if isinstance(node, ast.Call) and _asks_with_default(node) and node not in blanks:
            lines.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
        elif isinstance(node, ast.Try) and _has_fallback(node, exercise_id, blanks):
            lines.update(range(node.lineno, node.handlers[0].lineno))
    return lines


def _blanks(nodes: list[ast.AST]) -> set[ast.expr]:
    """The values that leave None in a name which is then called. That is no answer, and passes `pytest.raises`."""
    called = {node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}
    assignments = sorted((node for node in nodes if isinstance(node, ast.Assign)), key=lambda node: node.lineno)
    last = {ast.unparse(node.targets[0]): node.value for node in assignments}
    return {last[name] for name in called & last.keys() if _NONE.fullmatch(ast.unparse(last[name]))}


def _asks_with_default(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and (call.func.id, len(call.args)) in (("hasattr", 2), ("getattr", 3))


def _has_fallback(node: ast.Try, exercise_id: str, blanks: set[ast.expr]) -> bool:
    """A handler that gives up, or blanks several names for one that is absent, would cost the other checks too."""
    handling = [each for handler in node.handlers for each in ast.walk(handler)]
    if any(isinstance(each, ast.ImportFrom) and each.module == exercise_id for each in handling):
        return True
    asks_for_one = len(node.body) == 1 and len(getattr(node.body[0], "names", ())) <= 1
    return asks_for_one and any(isinstance(each, ast.Assign) and each.value not in blanks for each in handling)
