"""Starts the interpreters that run student code. It is light, so that they can start before the judge does."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterable

from grader import cache
from grader.sandbox.installation import PACKAGE, import_path

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "MALLOC_ARENA_MAX": "1",  # each arena would take 64 MB of the student's address space
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
    "LD_BIND_NOW": "1",  # else every child would look up the same symbols again
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
}
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONPYCACHEPREFIX")

Started = tuple["subprocess.Popen[bytes]", socket.socket]
_early: list[Started] = []


def warm_up() -> None:
    """Start a NumPy fork server now, for the next judge in this process, or in its next fork, to adopt."""
    if CAN_FORK and not _early:
        _early.append(start_server(frozenset()))


def _leave_to_fork() -> None:
    if _early:
        process, control = _early.pop()
        control.close()
        process.returncode = 0  # it is no longer ours to wait for


if CAN_FORK:
    os.register_at_fork(after_in_parent=_leave_to_fork)


def start_server(libraries: frozenset[str]) -> Started:
    if _early and not libraries:
        return _early.pop()
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        command = _command(f"from grader.sandbox.server import main; main({theirs.fileno()}, {sorted(libraries)})")
        process = subprocess.Popen(
            command,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            cwd="/",
            env=_environment() | {"PATH": os.defpath},
            start_new_session=True,  # Ctrl-C is the grader's to handle
        )
    return process, ours


def start_alone(libraries: Iterable[str], forbidden: list[str], scratch: str) -> "subprocess.Popen[bytes]":
    command = _command(f"from grader.sandbox.child import serve_alone; serve_alone({forbidden}, {sorted(libraries)})")
    # It is not confined anyway, and Windows needs much of the environment to load a library.
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, cwd=scratch, env=kept | _environment())


def _command(code: str) -> list[str]:
    path = [*import_path(), str(PACKAGE.parent)]
    return [sys.executable, "-S", "-P", "-c", f"import gc, sys; gc.disable(); sys.path[:] = {path!a}; {code}"]


def _environment() -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # matplotlib's font list takes seconds to build, so it is kept, apart from the user's own settings.
    return inherited | _ENVIRONMENT | {"MPLCONFIGDIR": str(cache.home() / "matplotlib")}
