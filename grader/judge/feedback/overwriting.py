"""Say when a later cell or line has replaced a function that a check used, or a global that it reads."""

import ast
import builtins
from collections.abc import Container, Iterator

from grader.judge.feedback.outline import Binding, Definition, Outline, globals_read, own_nodes

_MAX_REMARKS = 3


def overwritten(outline: Outline, used: Binding, failed: Container[tuple[str, int]]) -> list[str]:
    """The sentences for a function or variable. `failed` has the top-level statements that raised."""
    program, name = used.program, used.name.partition(".")[0]

    def done(found: list[Binding]) -> list[Binding]:
        return [each for each in found if (program.name, each.index) not in failed]

    if not outline.replaces_a_name(program):
        return []
    own = done(outline.in_effect(program, name, is_called=True))
    remarks = []
    if earlier := _replaced(own):
        remarks.append(
            f"`{name}` is set again at {own[-1].place()}. That is the one which was checked, "
            f"and not the one at {earlier.place()}."
        )
    for reader, read in reads(outline, own[-1:]):
        found = done(outline.bindings(program, read))
        if not found or read == name or not isinstance(reader.node, Definition):
            continue
        last = found[-1]
        if last.index > reader.index and (earlier := _replaced(found)):
            remarks.append(
                f"`{reader.name}` reads the global `{read}`, which is set again at {last.place()}. "
                f"The checks run after that, so it no longer has its value from {earlier.place()}."
            )
        elif hasattr(builtins, read) and _is_certain(last) and _calls(reader.node, read) and _is_data(last):
            remarks.append(
                f"`{reader.name}` calls Python's `{read}`, but {last.place()} gives that name another value."
            )
    return list(dict.fromkeys(remarks))[:_MAX_REMARKS]


def reads(outline: Outline, bindings: list[Binding]) -> Iterator[tuple[Binding, str]]:
    """Each global that some definitions read, or that those of the module which they name do, with its reader."""
    waiting, seen = list(bindings), {each.name for each in bindings}
    for reader in waiting:
        for name in globals_read(reader.node):
            yield reader, name
            if name not in seen:
                seen.add(name)
                waiting += outline.bindings(reader.program, name)[-1:]


def _replaced(found: list[Binding]) -> Binding | None:
    """The latest statement whose work the last one surely undoes."""
    if len(found) < 2 or not _is_certain(last := found[-1]):
        return None
    if not isinstance(last.node, Definition) and last.name in globals_read(last.node):
        is_in_steps = last.index - found[-2].index <= 1  # as in `X = load(); X = X - X.mean()`
        if is_in_steps:
            return None
    others = (each for each in reversed(found[:-1]) if each.index != last.index and _is_certain(each))
    return next((each for each in others if not _is_blank(each.node) and _differ(each.node, last.node)), None)


def _is_certain(binding: Binding) -> bool:
    """Whether it is set whatever happens, short of an error or an empty loop."""
    doubtful = (
        each for each in own_nodes([binding.program.nodes[binding.index]]) if isinstance(each, ast.If | ast.Try)
    )
    return not any(binding.node in own_nodes([each]) for each in doubtful)


def _is_blank(node: ast.stmt) -> bool:
    """Whether it only keeps a place, as a stub does."""
    match node:
        case ast.FunctionDef(body=body):
            return all(isinstance(each, ast.Pass | ast.Raise) or _is_constant(each) for each in body)
        case ast.Assign(value=ast.Constant(value)):
            return value is None or value is ...
    return False


def _is_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _differ(one: ast.stmt, other: ast.stmt) -> bool:
    if isinstance(one, ast.Import) and isinstance(other, ast.Import):
        return False  # `import os.path` after `import os`
    try:
        return ast.dump(one) != ast.dump(other)
    except RecursionError:
        return False


def _calls(node: ast.AST, name: str) -> bool:
    called = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
    return any(isinstance(each, ast.Name) and each.id == name for each in called)


def _is_data(binding: Binding) -> bool:
    match binding.node:
        case ast.Assign(value=ast.Lambda() | ast.Name() | ast.Attribute()):
            return False
    return isinstance(binding.node, ast.Assign | ast.For)
