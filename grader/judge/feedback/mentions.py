"""Find which of the student's names a check is about, from the check's own text.

That is for a case which asks nothing of the student's code, since its module read the variable or made the call before.
"""

import ast
import linecache
from collections.abc import Iterator

from grader.judge.feedback.outline import Binding, Function, Outline, globals_read, own_nodes
from grader.record import Source
from grader.sandbox import Program


def mentioned(outline: Outline, lines: list[tuple[str, int]]) -> Binding | None:
    """The student's function or variable that is nearest to where a check failed. `lines` has the outermost first."""
    for path, line in reversed(lines) if outline.programs else ():
        checks = Program("", Source(path, "".join(linecache.getlines(path))))
        for root in _roots(checks, line, outline):
            if found := outline.find(root, is_called=False):
                return found
    return None


def _roots(checks: Program, line: int, students: Outline) -> Iterator[str]:
    """The names that a line takes from the student's modules; then those that its function, fixtures and globals do."""
    own = Outline({"": checks})
    if not (test := own.around(checks, line)):
        return
    body = own_nodes(test.node.body) if isinstance(test.node, Function) else ()
    failing = [each for each in body if isinstance(each, ast.stmt) and each.lineno == line]
    imports = [each for each in checks.nodes if isinstance(each, ast.ImportFrom) and each.module in students.programs]
    taken = {each.asname or each.name: f"{node.module}.{each.name}" for node in imports for each in node.names}
    starred = [node.module for node in imports if node.names[0].name == "*"]
    waiting, seen = [*failing, test.node], set()
    for node in waiting:
        for each in ast.walk(node):
            match each:
                case ast.Attribute(ast.Name(name), attribute) if (module := taken.get(name, name)) in students.programs:
                    yield f"{module}.{attribute}"
        fixtures = [each.arg for each in node.args.args] if isinstance(node, Function) else []
        for name in [*globals_read(node), *fixtures]:
            if name in taken:
                yield taken[name]
            elif name not in seen and (set_here := own.bindings(checks, name)):
                seen.add(name)
                waiting.append(set_here[-1].node)
            elif name not in seen:
                yield from (f"{module}.{name}" for module in starred)
