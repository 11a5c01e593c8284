"""Starts the interpreters that run student code. It is light, so that they can start before the judge does."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterable

from grader import cache
from grader.sandbox.readable import PACKAGE, import_path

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
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONPYCACHEPREFIX", "SYSTEMROOT")

_early: dict[tuple[int, frozenset[str]], tuple["subprocess.Popen[bytes]", socket.socket]] = {}


def warm_up(libraries: frozenset[str] = frozenset()) -> None:
    """Start a fork server now, for the next judge in this process to adopt."""
    if CAN_FORK and (os.getpid(), libraries) not in _early:
        _early[os.getpid(), libraries] = start_server(libraries)


def start_server(libraries: frozenset[str]) -> tuple["subprocess.Popen[bytes]", socket.socket]:
    if early := _early.pop((os.getpid(), libraries), None):
        return early
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        command = _command(f"from grader.sandbox.server import main; main({theirs.fileno()}, {sorted(libraries)})")
        process = subprocess.Popen(
            command,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            cwd="/",
            env=_environment(),
            start_new_session=True,  # Ctrl-C is the grader's to handle
        )
    return process, ours


def start_alone(libraries: Iterable[str], forbidden: list[str], scratch: str) -> "subprocess.Popen[bytes]":
    command = _command(f"from grader.sandbox.child import serve_alone; serve_alone({forbidden}, {sorted(libraries)})")
    return subprocess.Popen(
        command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=scratch, env=_environment()
    )


def _command(code: str) -> list[str]:
    path = [*import_path(), str(PACKAGE.parent)]
    return [sys.executable, "-S", "-P", "-c", f"import sys; sys.path[:] = {path!a}; {code}"]


def _environment() -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # matplotlib's font list takes seconds to build, so it is kept, apart from the user's own settings.
    return inherited | _ENVIRONMENT | {"MPLCONFIGDIR": str(cache.home() / "matplotlib"), "PATH": os.defpath}
