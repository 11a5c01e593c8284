"""Set up the process for a run of checks: their folder, no output, and a limit on their own time."""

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


def _report_thread_error(ended: threading.ExceptHookArgs) -> None:
    """Print a thread's exception, unless student code caused it. An abandoned thread may end after the checks."""
    if ended.exc_type is not Stop and not hasattr(ended.exc_value, "incident"):
        threading.__excepthook__(ended)


def _has_timer() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


def set_watchdog(seconds: float) -> None:
    """Stop the running check once it has used this much of the judge's own CPU time. 0 means never."""
    if _has_timer():
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


@contextlib.contextmanager
def isolate_process_state(folder: Path, remote: Remote) -> Iterator[None]:
    """Run the block in `folder`, dropping what it prints or warns of, and with the watchdog's handler set."""
    if _has_timer():
        signal.signal(signal.SIGVTALRM, lambda *_: remote.stop(_ENDLESS))
    threading.excepthook = _report_thread_error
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
