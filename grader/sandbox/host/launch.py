"""Starts the interpreters that run student code. It is light, so that they can start before the judge does."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterable

from grader import cache
from grader.machine import ONE_THREAD
from grader.sandbox.installation import PACKAGE, import_path
from grader.sandbox.protocol.requests import packet_pair

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "MALLOC_ARENA_MAX": "1",  # each arena would take 64 MB of the student's address space
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
    "LD_BIND_NOW": "1",  # else every child would look up the same symbols again
    **ONE_THREAD,
}
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONPYCACHEPREFIX")

_origins: list[tuple["subprocess.Popen[bytes]", socket.socket]] = []  # none or one; forks of this process share it


def warm_up() -> None:
    """Start importing NumPy for the fork servers of this process and of its forks."""
    if CAN_FORK and not _origins:
        ours, theirs = packet_pair()
        with theirs:
            process = subprocess.Popen(
                _command(f"from grader.sandbox.guest.zygote import main; main({theirs.fileno()})"),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                cwd="/",
                env=_environment() | {"PATH": os.defpath},
                start_new_session=True,  # Ctrl-C is the grader's to handle
            )
        _origins.append((process, ours))


def start_server(libraries: frozenset[str]) -> socket.socket:
    """The socket of a new fork server. If none can start, it ends."""
    warm_up()
    ours, theirs = packet_pair()
    with theirs:
        try:
            socket.send_fds(_origins[0][1], [" ".join(["numpy", *sorted(libraries)]).encode()], [theirs.fileno()])
        except ConnectionError:  # the origin was killed, so the next try gets a new one
            process, requests = _origins.pop()
            requests.close()
            process.wait()
    return ours


def prefetch(libraries: frozenset[str]) -> None:
    """Have these libraries imported in the background, for a fork server that will soon be wanted."""
    if CAN_FORK:
        start_server(libraries).close()


def start_alone(libraries: Iterable[str], forbidden: list[str], scratch: str) -> "subprocess.Popen[bytes]":
    command = _command(
        f"from grader.sandbox.guest.child import serve_alone; serve_alone({forbidden}, {sorted(libraries)})"
    )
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
