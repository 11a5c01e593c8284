"""Evaluate in the student's process what a check evaluates of the student's text, as in `eval(repr(x)) == x`."""

import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.sandbox import Remote, is_handle


def came_from_the_code(data: Any, remote: Remote) -> bool:
    """Whether this text, or these bytes, may hold what student code has returned or written in the running case."""
    if type(data) is str and remote.trace.gave_a_file:
        return True
    results = (
        each.result for each in remote.trace.operations if each.operation != "pickle"
    )  # that one is never loaded here
    return type(data) in (str, bytes) and any(type(each) is type(data) and each and each in data for each in results)


def checks_eval(remote: Remote) -> Callable[..., Any]:
    """The `eval` of the checks. Where the reference's text reached it, everyone's is evaluated in the sandbox."""

    def evaluate(source: Any, globals: Any = None, locals: Any = None, /) -> Any:
        frame = sys._getframe(1)
        if globals is None:
            globals, locals = frame.f_globals, frame.f_locals if locals is None else locals
        line = f"evaluate at {Path(frame.f_code.co_filename).name}:{frame.f_lineno}"
        if line in remote.objects.profile.permissions or (came_from_the_code(source, remote) and remote.may(line)):
            names = _names_for(str(source), {**globals, **(locals or {})}, remote, line)
            return remote.operate(remote.objects.module, "evaluate", source, names)
        return eval(source, globals, locals)

    return evaluate


def _names_for(source: str, known: Mapping[str, Any], remote: Remote, line: str) -> dict[str, Any]:
    """What the text may use: the student's own objects, modules, and whatever else the reference's text named."""
    named = {name: known[name] for name in re.findall(r"\w+", source) if name in known}
    return {
        name: value
        for name, value in named.items()
        if is_handle(value) or issubclass(type(value), ModuleType) or remote.may(f"{line} with {name}")
    }
