"""Keeps what a test module does to the judge's process within one student's run."""

import contextlib
import decimal
import io
import os
import re
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

import numpy as np

from grader.sandbox.incidents import Incident
from grader.sandbox.remote import Remote

_ENDLESS = Incident("timeout", "The check could not finish with what your code returned.")


class _Sink(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


class Settings:
    """What the tests may change in the libraries. One that fails halfway never reaches the line that changes it back.

    Only what their texts mention is saved, so most courses pay nothing.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        text = "\n".join(texts)
        assigned = re.findall(r"(?<!\bself)\.(\w+) *=(?!=)", text)
        patched = re.findall(r"""(?:patch|patch\.object|(?<!\.)setattr)\([^"')]*["'][\w.]*?(\w+)["']""", text)
        self._names = {*assigned, *patched}
        self._uses_environment = "environ" in text

    def restore_after(self, stack: contextlib.ExitStack) -> None:
        if self._uses_environment:
            stack.callback(_set_environment, dict(os.environ))
        if self._names:
            spaces = [vars(each) for each in list(sys.modules.values()) if type(each) is ModuleType]
            for space in spaces:
                if functions := {name: space[name] for name in space.keys() & self._names if callable(space[name])}:
                    stack.callback(space.update, functions)


def _set_environment(saved: dict[str, str]) -> None:
    for name in os.environ.keys() - saved.keys():
        del os.environ[name]
    os.environ.update(saved)


def _can_watch() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


def set_watchdog(seconds: float) -> None:
    if _can_watch():
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)


@contextlib.contextmanager
def undisturbed(folder: Path, remote: Remote) -> Iterator[None]:
    """Whatever the tests print, warn of or set is dropped afterwards, and none of them runs for ever."""
    if _can_watch():
        signal.signal(signal.SIGVTALRM, lambda *_: remote.stop(_ENDLESS))
    sink, before = _Sink(), os.getcwd()
    os.chdir(folder)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(),
            np.printoptions(),
            decimal.localcontext(),
            contextlib.redirect_stdout(sink),
            contextlib.redirect_stderr(sink),
        ):
            yield
    finally:
        set_watchdog(0)
        os.chdir(before)
