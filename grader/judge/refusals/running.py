"""Keep checks from running or unpickling what student code made. A student could run anything in the judge that way.

Every unpickler, whichever library's, raises an audit event before it uses a class or a function. A pickle that names
none is harmless, and the reference's may be such a one, so students' runs are watched too.
"""

import contextlib
import functools
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from typing import Any

from grader.judge.refusals.callers import CheckCode, Refuse
from grader.judge.runners.evaluating import came_from_the_code
from grader.sandbox import ReferenceProfile, Remote

_DANGER = "what student code has made, which would let that code run with your rights."
_RUNS = f"compiles or runs {_DANGER} Use `eval`, which is sent to the student's process, or `ast.literal_eval`."
_UNPICKLES = (
    f"unpickles {_DANGER} Have the student's code load it, or pickle the object with `pickle.dumps`. "
    "Load a pickle of your own before the check gets a file or bytes from the code."
)
_LIBERTY = "give the checks a file or bytes"
_LOADS_A_HANDLE = "grader.sandbox.host.handles", "_loaded"  # in the student's process
_Hook = Callable[[str, tuple[Any, ...]], None]
_hooks: list[_Hook] = []


def needs_guarding(profile: ReferenceProfile | None) -> bool:
    """Whether the checks get anything from the code that they could unpickle. Without a profile, that is not known."""
    return profile is None or _LIBERTY in profile.liberties


@contextlib.contextmanager
def guarding(checks: CheckCode, remote: Remote, refuse: Refuse) -> Iterator[None]:
    """Within this block, a case that has read a file or got bytes from the code can't unpickle a class or function."""

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if not checks.is_behind(sys._getframe(2)):
            return
        if event == "open":
            if not args[2] & os.O_WRONLY and remote.can_write(args[0]):
                remote.trace.gave_a_file = True
                remote.may(_LIBERTY)
        elif args != _LOADS_A_HANDLE and (remote.trace.gave_a_file or remote.trace.gave_bytes):
            refuse(_UNPICKLES)
            raise pickle.UnpicklingError("what student code has made is not unpickled")

    _listen()
    _hooks.append(hook)
    try:
        yield
    finally:
        _hooks.remove(hook)
        if remote.has_given_bytes:
            remote.may(_LIBERTY)


@functools.cache
def _listen() -> None:
    def audit(event: str, args: tuple[Any, ...]) -> None:
        if _hooks and event in ("open", "pickle.find_class"):
            _hooks[-1](event, args)

    sys.addaudithook(audit)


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
                refuse(_UNPICKLES)
            return load(source, **options)

        return loading

    sys.addaudithook(hook)
    pickle.load = watched(pickle.load, lambda file: remote.can_write(getattr(file, "name", None)))
    pickle.loads = watched(pickle.loads, lambda data: came_from_the_code(data, remote))
