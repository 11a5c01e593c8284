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
UNPICKLES = (
    f"unpickles {_DANGER} Have the student's code load it, or pickle the object with `pickle.dumps`. "
    "Load a pickle of your own before the check gets a file or bytes from the code."
)


def watch_running(checks: CheckCode, remote: Remote, refuse: Refuse) -> None:
    """In the reference's run, see the code's text or file run, and `pickle` given even plain data of the code's."""

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event == "compile" and isinstance(args[0], bytes) and checks.runs_in(sys._getframe(1)):
            if came_from_the_code(args[0].decode(errors="replace"), remote):
                refuse(_RUNS)
        elif event == "exec" and remote.trace.gave_a_file and checks.is_behind(sys._getframe(1)):
            file = args[0].co_filename
            if remote.can_write(file) and os.path.isfile(file):
                refuse(_RUNS)

    def watched(load: Callable[..., Any], is_the_codes: Callable[[Any], bool]) -> Callable[..., Any]:
        @functools.wraps(load)
        def loading(source: Any, /, **options: Any) -> Any:
            if checks.is_behind(sys._getframe(1)) and is_the_codes(source):
                refuse(UNPICKLES)
            return load(source, **options)

        return loading

    sys.addaudithook(hook)
    pickle.load = watched(pickle.load, lambda file: remote.can_write(getattr(file, "name", None)))
    pickle.loads = watched(pickle.loads, lambda data: came_from_the_code(data, remote))
