"""Refuse checks that run or unpickle what student code made. A student could run anything in the judge that way."""

import functools
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any

from grader.judge.refusals.callers import CheckCode, Refuse
from grader.judge.runners.evaluating import came_from_the_code
from grader.sandbox import Remote

_DANGER = "what student code has made, which would let that code run with your rights."
_RUNS = f"compiles or runs {_DANGER} Use `eval`, which is sent to the student's process, or `ast.literal_eval`."
_UNPICKLES = f"unpickles {_DANGER} Have the student's code load it, or pickle the object with `pickle.dumps`."


def watch_running(checks: CheckCode, remote: Remote, refuse: Refuse) -> None:
    """See `exec` and `compile` given a result, and `pickle` given a result or a file that the code can write."""

    def hook(event: str, args: tuple[Any, ...]) -> None:
        is_a_checks = event == "compile" and isinstance(args[0], bytes) and checks.runs_in(sys._getframe(1))
        if is_a_checks and came_from_the_code(args[0].decode(errors="replace"), remote):
            refuse(_RUNS)

    def is_in_scratch(file: Any) -> bool:
        name = getattr(file, "name", None)
        return isinstance(name, str) and os.path.realpath(name).startswith(os.path.realpath(remote.scratch()) + os.sep)

    def watched(load: Callable[..., Any], is_the_codes: Callable[[Any], bool]) -> Callable[..., Any]:
        @functools.wraps(load)
        def loading(source: Any, /, **options: Any) -> Any:
            if checks.is_behind(sys._getframe(1)) and is_the_codes(source):
                refuse(_UNPICKLES)
            return load(source, **options)

        return loading

    sys.addaudithook(hook)
    pickle.load = watched(pickle.load, is_in_scratch)
    pickle.loads = watched(pickle.loads, lambda data: came_from_the_code(data, remote))
