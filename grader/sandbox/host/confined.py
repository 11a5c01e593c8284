"""Runs whatever student code asks of the test's objects in a thread that has only the child's rights.

No list of dangerous functions is kept. The kernel holds the thread to the child's files and system calls, so it makes
no difference by which route a callback comes to open a file or start a process. What needs no system call, such as
`eval` or unpickling, raises an audit event, and the thread may raise only those that are known to be harmless.
"""

import contextlib
import contextvars
import ctypes
import errno
import functools
import os
import queue
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from os import chdir, getcwd  # bound now, like `_open`: a test's patches are in force while a callback runs
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

from msgspec import Struct

from grader.sandbox.host.process import Process, SandboxDied
from grader.sandbox.host.waiting import TimeLimitExceeded
from grader.sandbox.installation import import_path

T = TypeVar("T")
_TICK = 0.05
_LEFT_TO_THE_KERNEL = (
    *("open", "os.listdir", "os.scandir", "os.walk", "os.mkdir", "os.rmdir", "os.remove", "os.rename", "os.truncate"),
    *("os.chmod", "os.utime", "os.listxattr", "glob.", "pathlib.", "shutil.", "tempfile."),
)
_HARMLESS = {
    *("builtins.id", "sys._getframe", "sys._getframemodulename", "object.__getattr__", "object.__setattr__"),
    *("object.__delattr__", "array.__new__", "compile", "import", "time.sleep", "builtins.input"),
    *("builtins.input/result", "sys.unraisablehook", "cpython.PyInterpreterState_Clear"),
}
_confined: dict[int, "ConfinedThread"] = {}  # by the thread's id
_open, _thread_id = open, threading.get_ident


class _Abandoned(BaseException):
    """Ends a thread whose callback has been given up."""


class _Outcome(Struct):
    result: Any = None
    error: BaseException | None = None


_Inbox = queue.SimpleQueue[Callable[[], Any] | _Outcome | None]


class ConfinedThread:
    """A thread of the judge with the rights of one child. It and the thread that gave it work never run at once."""

    def __init__(self, child: Process, may_sleep: float) -> None:
        self._child = child
        self._may_sleep = may_sleep
        self._asleep = 0.0
        self._jobs: _Inbox = queue.SimpleQueue()
        self._answers: _Inbox = queue.SimpleQueue()
        self._judges: list[_Settings] = []  # one for each callback that is under way
        self._is_busy = self._has_ended = False
        _watch_audit_events()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        try:
            self._thread.start()
            self._wait(self._answers.get, self._jobs)
        except (OSError, RuntimeError) as error:
            raise SandboxDied(f"no thread can be confined for the checks' own functions ({error})") from None

    def run(self, action: Callable[[], T], folder: str, environment: Mapping[str, str]) -> T:
        """Have the thread call `action`, in the child's working folder and with the variables that the child has."""
        self._judges.append(_Settings.current())
        try:
            _Settings.of_child(folder, self._child.scratch, environment).apply()
            self._is_busy = True
            self._jobs.put(functools.partial(contextvars.copy_context().run, action))
            result: T = self._wait(self._next_answer, self._jobs)
            return result
        finally:
            self._judges.pop().apply()

    def hand_back(self, action: Callable[[], T]) -> T:
        """From this thread, have the waiting one call `action`. That is how a callback reaches student code again."""

        def as_the_judge() -> T:
            with self._judges_settings():
                return action()

        if self._has_ended:
            raise _Abandoned
        self._answers.put(as_the_judge)
        result: T = self._wait(self._jobs.get, self._answers)
        return result

    def renew_budget(self) -> None:
        """Forget how long callbacks have slept."""
        self._asleep = 0

    def end(self) -> None:
        """End the thread, also in the middle of a callback."""
        self._has_ended = True
        if self._is_busy:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(_Abandoned)
            )
        self._jobs.put(None)
        self._thread.join(_TICK if self._is_busy else None)  # a sleeping one ends when it wakes
        self._answers.put(_Outcome(error=EOFError()))  # for a callback further out, whose child has ended too

    @contextlib.contextmanager
    def _judges_settings(self) -> Iterator[None]:
        childs = _Settings.current()
        self._judges[-1].apply()
        try:
            yield
        finally:
            childs.apply()

    def _serve(self) -> None:
        with contextlib.suppress(_Abandoned):
            if hasattr(signal, "pthread_sigmask"):  # the waiting thread must be the one that a signal wakes
                signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            self._answers.put(confining := _attempt(self._child.confine_thread))
            _confined[_thread_id()] = self
            try:
                if not confining.error:
                    self._wait(self._jobs.get, self._answers)
            finally:
                del _confined[_thread_id()]

    def _wait(self, receive: Callable[[], Any], others: _Inbox) -> Any:
        """Do the other thread's jobs until it says how ours ended."""
        while callable(message := receive()):
            outcome = _attempt(message)
            del message  # or its arguments would seem to be held by the test
            others.put(outcome)
            del outcome
        if message is None:
            raise _Abandoned
        if others is self._jobs and len(self._judges) == 1:
            self._is_busy = False
        if message.error:
            raise message.error
        return message.result

    def _next_answer(self) -> Any:
        """Wait for the thread. The judge's watchdog limits its CPU time, and this its sleep."""
        while True:
            used = _cpu_time()
            with contextlib.suppress(queue.Empty):
                return self._answers.get(timeout=_TICK)
            if _cpu_time() - used < _TICK / 50 and not self._is_runnable():
                self._asleep += _TICK
            if self._asleep > self._may_sleep:
                raise TimeLimitExceeded(f"slept or waited for more than {self._may_sleep:g} s")

    def _is_runnable(self) -> bool:
        with contextlib.suppress(OSError), _open(f"/proc/self/task/{self._thread.native_id}/stat", "rb") as stat:
            return stat.read().rpartition(b") ")[2][:1] in b"RD"
        return False


_cpu_time = time.process_time  # bound before the reference's run watches it


def current_thread() -> ConfinedThread | None:
    """The confined thread in which the caller runs, if any."""
    return _confined.get(_thread_id()) if _confined else None


def _attempt(action: Callable[[], Any]) -> _Outcome:
    try:
        return _Outcome(action())
    except _Abandoned:
        raise
    except BaseException as error:
        return _Outcome(error=error)


class _Settings(Struct):
    """What a function may find out or go by, and that belongs to the whole process and not to a thread."""

    folder: str
    temporary: str | None
    environment: dict[Any, Any]
    search_path: list[str]

    @classmethod
    def current(cls) -> "_Settings":
        try:
            folder = getcwd()
        except OSError:  # it has been removed
            folder = os.sep
        return cls(folder, tempfile.tempdir, vars(_environ)["_data"], sys.path)

    @classmethod
    def of_child(cls, folder: str, scratch: str, environment: Mapping[str, str]) -> "_Settings":
        variables = (("HOME", scratch), ("TMPDIR", scratch), *environment.items())
        return cls(folder, scratch, dict(_encoded(variables)), list(import_path()))

    def apply(self) -> None:
        vars(_environ)["_data"], sys.path, tempfile.tempdir = self.environment, self.search_path, self.temporary
        with contextlib.suppress(OSError):  # the child may have ended, with its folder
            chdir(self.folder)


_environ = os.environ


@functools.lru_cache(maxsize=1)
def _encoded(variables: tuple[tuple[str, str], ...]) -> dict[Any, Any]:
    return {_environ.encodekey(name): _environ.encodevalue(value) for name, value in variables}


@functools.cache
def _watch_audit_events() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if not _confined or event in _HARMLESS or _thread_id() not in _confined:
        return
    is_by_descriptor = event == "open" and isinstance(args[0], int)  # which the kernel has already allowed
    if (is_by_descriptor or not event.startswith(_LEFT_TO_THE_KERNEL)) and not _is_a_librarys_own(sys._getframe(1)):
        raise PermissionError(errno.EPERM, f"{event} is not permitted in a function that student code calls")


def _is_a_librarys_own(frame: FrameType | None) -> bool:
    """Whether the running code is none that a caller could choose: an installed module's top level, or a tuple's."""
    if frame and frame.f_code.co_name == "namedtuple" and frame.f_globals.get("__name__") == "collections":
        return True
    while frame and (frame.f_code.co_name, frame.f_code.co_filename) != _LOADING:
        frame = frame.f_back
    spec = frame.f_locals["spec"] if frame else None
    if not spec or not spec.origin or spec.name.endswith("__main__"):
        return False
    return spec.origin in ("built-in", "frozen") or any(map(Path(spec.origin).resolve().is_relative_to, import_path()))


_LOADING = "_load_unlocked", "<frozen importlib._bootstrap>"
