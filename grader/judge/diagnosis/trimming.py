"""Cut a module down to what one of its functions needs, so that replaying it imports no large library in vain."""

import ast

from grader.course.model import LARGE_LIBRARIES
from grader.formats.python_source import parsed_imports


def trimmed(source: str, function: str) -> ast.Module:
    """The module without the definitions and imports that this function doesn't mention, directly or not."""
    statements = [(node, _names_set(node)) for node in ast.parse(source).body]
    wanted, kept = {function}, set[ast.stmt]()
    while new := [node for node, names in statements if node not in kept and (not names or names & wanted)]:
        kept.update(new)
        wanted.update(each.id for node in new for each in ast.walk(node) if isinstance(each, ast.Name))
    return ast.Module([node for node, _ in statements if node in kept], [])


def large_imports(statements: list[ast.stmt]) -> list[str]:
    """The modules of large libraries that some code imports."""
    return [each.module for each in parsed_imports(statements) if each.module.partition(".")[0] in LARGE_LIBRARIES]


def _names_set(node: ast.stmt) -> set[str]:
    """The names of a statement that does nothing but define them. Any other has none, and is always kept."""
    match node:
        case ast.FunctionDef(name, decorator_list=[]) | ast.ClassDef(name, decorator_list=[]):
            return {name}
        case ast.Import(aliases) | ast.ImportFrom(names=aliases) if large_imports([node]):
            names = {(each.asname or each.name).partition(".")[0] for each in aliases}
            return set() if "*" in names else names
    return set()
