"""What surrounds a run of checks: their folder, silence, and a limit on their own time."""

import contextlib
import io
import os
import signal
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from grader.sandbox import Incident, Remote, Stop

_ENDLESS = Incident("timeout", "The check could not finish with what your code returned.")


class _Sink(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def _unless_stopped(ended: threading.ExceptHookArgs) -> None:
    """A thread that a test has stopped waiting for may end after the checks, when stderr is the teacher's again."""
    if ended.exc_type is not Stop and not hasattr(ended.exc_value, "incident"):
        threading.__excepthook__(ended)


def _can_watch() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


def set_watchdog(seconds: float) -> None:
    if _can_watch():
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


@contextlib.contextmanager
def isolate_process_state(folder: Path, remote: Remote) -> Iterator[None]:
    """Whatever the tests print or warn of is dropped, and none of them runs for ever."""
    if _can_watch():
        signal.signal(signal.SIGVTALRM, lambda *_: remote.stop(_ENDLESS))
    threading.excepthook = _unless_stopped
    sink, before = _Sink(), os.getcwd()
    os.chdir(folder)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(),
            contextlib.redirect_stdout(sink),
            contextlib.redirect_stderr(sink),
        ):
            yield
    finally:
        set_watchdog(0)
        os.chdir(before)
