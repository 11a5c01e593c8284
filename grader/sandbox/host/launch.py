"""Starts the interpreters that run student code. It is light, so that they can start before the judge does."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterable
from typing import NamedTuple

from grader import cache
from grader.machine import CAN_FORK, ONE_THREAD
from grader.sandbox.installation import PACKAGE, import_path
from grader.sandbox.protocol.requests import packet_pair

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
# A short command can end, and its temporary copy of this package be removed, while the zygote is still importing it.
_START_ZYGOTE = """
try:
    from grader.sandbox.guest.zygote import main
except (ImportError, OSError):
    import select
    hang_up = select.poll()
    hang_up.register({descriptor}, select.POLLHUP)
    if not hang_up.poll(0):
        raise
else:
    main({descriptor})
"""


class _RunningZygote(NamedTuple):
    process: "subprocess.Popen[bytes]"
    requests: socket.socket


_zygotes: list[_RunningZygote] = []  # none or one; forks of this process share it


def warm_up() -> None:
    """Start importing NumPy for the fork servers of this process and of its forks."""
    if CAN_FORK and not _zygotes:
        ours, theirs = packet_pair()
        with theirs:
            process = subprocess.Popen(
                _command(_START_ZYGOTE.format(descriptor=theirs.fileno())),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                cwd="/",
                env=_environment() | {"PATH": os.defpath},
                # Ctrl-C is the grader's to handle. Not a new session, since Linux may share the cores out by session,
                # and then a child's low priority would mean nothing.
                process_group=0,
            )
        _zygotes.append(_RunningZygote(process, ours))


def start_server(libraries: frozenset[str]) -> socket.socket:
    """Ask the zygote for a fork server, and return its socket. If none can start, reading from that finds its end."""
    warm_up()
    ours, theirs = packet_pair()
    with theirs:
        try:
            socket.send_fds(_zygotes[0].requests, [" ".join(["numpy", *sorted(libraries)]).encode()], [theirs.fileno()])
        except ConnectionError:  # the zygote was killed, so the next try gets a new one
            process, requests = _zygotes.pop()
            requests.close()
            process.wait()
    return ours


def prefetch(libraries: frozenset[str]) -> None:
    """Have these libraries imported in the background, for a fork server that will soon be wanted."""
    if CAN_FORK:
        start_server(libraries).close()


def start_alone(libraries: Iterable[str], forbidden: list[str], scratch: str) -> "subprocess.Popen[bytes]":
    """Start a child as a plain subprocess, for systems without fork."""
    command = _command(
        f"from grader.sandbox.guest.child import serve_alone; serve_alone({forbidden}, {sorted(libraries)})"
    )
    # It is not confined anyway, and Windows needs much of the environment to load a library.
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, cwd=scratch, env=kept | _environment())


def _command(code: str) -> list[str]:
    path = [*import_path(), str(PACKAGE.parent)]
    return [sys.executable, "-S", "-P", "-c", f"import gc, sys; gc.disable(); sys.path[:] = {path!a}\n{code}"]


def _environment() -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # matplotlib's font list takes seconds to build, so it is kept, apart from the user's own settings.
    return inherited | _ENVIRONMENT | {"MPLCONFIGDIR": str(cache.home() / "matplotlib")}
