"""Keep student code from steering a check into running its pickle, or into using a file that is not the code's.

Both are told by audit events, so it makes no difference which library a check uses. The reference's own pickle or path
may be harmless, so students' runs are guarded too, if the checks get bytes, a file or a path from the reference.
"""

import contextlib
import errno
import functools
import os
import pickle
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

from grader.judge.refusals.callers import CheckCode, Refuse
from grader.judge.refusals.running import UNPICKLES
from grader.sandbox import ReferenceProfile, Remote, import_path

_PERMISSION = "give the checks a file or bytes"
_LEADS_OUT = (
    "uses a path from student code that leads out of the code's folder. "
    "Have the check choose the path, in `tmp_path`, or assert first that it lies there."
)
_LOADS_A_HANDLE = "grader.sandbox.host.handles", "_loaded"  # in the student's process
_WATCHED = ("pickle.find_class", "open", "os.", "shutil.", "sqlite3.connect")
_ON_NO_PATH = ("os.putenv", "os.unsetenv")
_guards: list["_Guard"] = []


def needs_guarding(profile: ReferenceProfile | None) -> bool:
    """Whether the checks use bytes, a file or a path of the code's. Without a profile, that is not known."""
    return profile is None or _PERMISSION in profile.permissions


@contextlib.contextmanager
def guarding(checks: CheckCode, remote: Remote, refuse: Refuse) -> Iterator[None]:
    """Guard the checks that run within this block."""
    _listen()
    remote.received.keeps_texts = True
    _guards.append(_Guard(checks, remote, refuse))
    try:
        yield
    finally:
        _guards.pop()
        if remote.has_given_bytes:
            remote.may(_PERMISSION)


class _Guard:
    def __init__(self, checks: CheckCode, remote: Remote, refuse: Refuse) -> None:
        self.checks = checks
        self._remote = remote
        self._refuse = refuse

    def on_unpickling(self, name: tuple[Any, ...]) -> None:
        """A case that has read a file or got bytes from the code may unpickle no class or function."""
        trace = self._remote.trace
        if name != _LOADS_A_HANDLE and (trace.gave_a_file or trace.gave_bytes):
            self._refuse(UNPICKLES)
            raise pickle.UnpicklingError("what student code has made is not unpickled")

    def on_path(self, path: str, flags: int | None) -> None:
        """A path that the code has named must lie in its folder, unless the reference named that file too."""
        remote = self._remote
        if remote.can_write(path):
            remote.trace.gave_a_file |= flags is not None and not flags & os.O_WRONLY
            remote.may(_PERMISSION)
            return
        is_real = os.path.lexists(path) or (flags or 0) & os.O_CREAT
        if not is_real or not remote.received.has_named(path) or _is_harmless(path):
            return
        if not (remote.may(_PERMISSION) and remote.may(f"name the file {os.path.basename(path)}")):
            self._refuse(_LEADS_OUT)
            raise PermissionError(errno.EACCES, "A path from student code must lie in its folder", path)


def _is_harmless(path: str) -> bool:
    """Whether this is installed, or a temporary file of this run's own, whose name nobody can guess."""
    temporary = tempfile.gettempdir()
    own = [temporary] if os.path.basename(temporary).startswith("eigengrade-") else []
    place = os.path.realpath(path) + os.sep
    return any(place.startswith(os.path.realpath(each) + os.sep) for each in [*own, *import_path()])


@functools.cache
def _listen() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if not _guards or not event.startswith(_WATCHED) or event in _ON_NO_PATH:
        return
    if not (guard := _guards[-1]).checks.is_behind(sys._getframe(1)):
        return
    if event == "pickle.find_class":
        guard.on_unpickling(args)
        return
    for each in args[:1] if event == "open" else args:
        if isinstance(each, str | bytes | os.PathLike):
            guard.on_path(os.fsdecode(each), args[2] if event == "open" else None)
