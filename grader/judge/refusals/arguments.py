"""Refuse checks that ask about an array or a generator what its copy in the student's process can't tell."""

import dis
import functools
import sys
from collections.abc import Callable, Iterable
from types import CodeType, FrameType
from typing import Any

import numpy as np

from grader.judge.refusals.callers import CheckCode, Refuse
from grader.sandbox import Call, Remote

_may_share_memory = np.may_share_memory


def watch_shared_memory(checks: CheckCode, remote: Remote, refuse: Refuse) -> None:
    """See a check ask whether two arrays share memory. Only a result that is a view of an argument stays one."""

    def watched(ask: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(ask)
        def asking(one: Any, other: Any, /, *args: Any, **kwargs: Any) -> Any:
            if remote.trace.used and checks.runs_in(frame := sys._getframe(1)) and _names(frame, asking):
                pairs = ((one, other), (other, one))
                if not any(_is_result_and_argument(call, *pair) for call in remote.trace.calls for pair in pairs):
                    refuse(
                        f"calls {ask.__name__}, which sees shared memory only between a call's result and its "
                        "argument. Change the array that you passed in, and check that the code's results stay."
                    )
            return ask(one, other, *args, **kwargs)

        return asking

    for name in ("shares_memory", "may_share_memory"):
        setattr(np, name, watched(getattr(np, name)))


def _names(frame: FrameType, function: Callable[..., Any]) -> bool:
    """Whether a frame's code names a function. A compiled caller, such as `rng.permutation`, has no frame."""
    return any(name == function.__name__ or frame.f_globals.get(name) is function for name in frame.f_code.co_names)


def _is_result_and_argument(call: Call, result: Any, argument: Any) -> bool:
    return _is_in(result, [call.result]) and _is_in(argument, _arguments(call))


def _is_in(array: Any, values: Iterable[Any]) -> bool:
    """Whether an array is part of one of these values, or of one of their items."""
    items = (
        each.values() if type(each) is dict else each if isinstance(each, tuple | list) else [each] for each in values
    )
    return any(isinstance(item, np.ndarray) and _may_share_memory(array, item) for each in items for item in each)


def refuse_unfit_arguments(call: Call, checks: CheckCode, refuse: Refuse) -> None:
    """Look at a call of student code that is about to be made."""
    for kind in map(type, _arguments(call)):
        if issubclass(kind, np.ndarray) and kind.__module__.partition(".")[0] != "numpy":
            refuse(
                f"passes an array of the class {kind.__name__}, which student code would get as a plain array. "
                "To count products, pass a function, or an object that defines `__matmul__` and is no array."
            )
        if issubclass(kind, np.random.Generator) and _is_state_examined(checks):
            refuse(
                "reads the state of a Generator that it passes, which moves whether or not student code draws from "
                "it. Check that equal seeds give equal results, and other seeds other results."
            )


def _arguments(call: Call) -> list[Any]:
    return [*call.args, *call.kwargs.values()]


def _is_state_examined(checks: CheckCode) -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and not (checks.runs_in(frame) and _only_reads_state(frame.f_code)):
        frame = frame.f_back
    return frame is not None


def _only_reads_state(code: CodeType) -> bool:
    """Whether a function reads `bit_generator.state`, and not in order to set one from it."""
    if not {"bit_generator", "state"}.issubset(code.co_names):
        return False
    return not any(each.opname == "STORE_ATTR" and each.argval == "state" for each in dis.get_instructions(code))
