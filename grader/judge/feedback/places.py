"""The line to point at when a case has failed."""

import ast
import re
from collections.abc import Container

from msgspec.structs import replace

from grader.judge.feedback.outline import Binding, Function, Outline, own_nodes
from grader.record import Place, Source
from grader.sandbox import Call, Trace


def place_of_traceback(outline: Outline, traceback: list[Place], allowed: Container[str]) -> Place:
    """The innermost line or, if that is in one of the functions that are `allowed` to do this, the call of it."""
    named = [_in_function(outline, each) for each in reversed(traceback)]
    callers = (each for each in named if each.function != named[0].function)
    return next(callers, named[0]) if named[0].function in allowed else named[0]


def _in_function(outline: Outline, place: Place) -> Place:
    """The source names the function, since the child could put a hidden input in a name."""
    around = (program := outline.program_at(place)) and outline.around(program, place.line)
    return replace(place, function=around.name if around else "")


def binding_of(outline: Outline, call: Call, trace: Trace) -> Binding | None:
    """The function, method or variable behind an operation."""
    is_called = any(each.root == call.root for each in [call, *trace.calls] if each.operation == "call")
    if not (found := outline.find(call.root, is_called=is_called)):
        return None
    is_class_itself = call.name == call.root and call.operation == "call"
    name = f"{found.name}.{'__init__' if is_class_itself else call.name}"
    if isinstance(found.node, ast.Import | ast.ImportFrom) and call.name != call.root:  # as in `student.helpers.f()`
        return outline.last(found.program, call.name, is_called=True) or found
    return next((each for each in reversed(found.methods) if each.name == name), found)


def place_of_value(binding: Binding, call: Call, trace: Trace) -> Place:
    """The `return` that gave a call's value, or else the start of its function. Only for public checks."""
    if not isinstance(binding.node, Function):
        return binding.place()
    # A method of a library's object has no line of the student's, but the function that made the object has.
    makers = [each for each in trace.calls if each.name == call.root]
    exit = call.exit or next((each.exit for each in reversed(makers)), None)
    line = exit[1] if exit and exit[0] == binding.program.name and binding.holds(exit[1]) else 0
    statements = [each for each in own_nodes(binding.node.body) if isinstance(each, ast.stmt)]
    # Leaving a `with` or a `finally` moves the last line away from the `return`.
    exits = [each for each in statements if isinstance(each, ast.Return)]
    if around := [each for each in statements if isinstance(each, ast.Return | ast.With) and _spans(each, line)]:
        inner = max(around, key=lambda each: each.lineno)
        exits = [each for each in exits if _spans(inner, each.lineno)]
    is_sure = len(exits) == 1 and (call.result is not None or _spans(exits[0], line))
    return binding.place(exits[0].lineno if is_sure else 0)


def place_of_answer(source: Source, asked: dict[str, int], message: str, check_id: str) -> Place | None:
    """The line of the typed answer that a case marked. `asked` has the line of each that it read, the latest last.

    A check may read other answers too, to follow a slip through. So one in its message or its name comes first.
    """
    for text in (message, check_id):
        named = {key: found.start() for key in asked if (found := _mention(key.rpartition(".")[2], text))}
        if named:
            key = min(named, key=named.__getitem__)
            return source.place(asked[key], key)
    return next((source.place(line, key) for key, line in reversed(asked.items())), None)


def _mention(key: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])", text, re.IGNORECASE)


def _spans(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)
