"""Start worker processes, and end them. It imports little, so that the first can start before a course is read."""

import contextlib
import os
import socket
import subprocess
import sys
import threading
from typing import IO, Self

import grader
from grader.machine import CAN_FORK, ONE_THREAD

FORK, SERVE = b"F", b"S"  # orders to a supervisor: to fork a worker, or to be it
Pipes = tuple[IO[bytes], IO[bytes]]  # from a worker, and to it


class Processes:
    """The processes of one pool.

    Each is a new interpreter, so nothing of the caller's reaches a check. Where there is fork, that is a supervisor,
    which imports the judge once and forks the workers. If they are `quiet`, a fault of ours shows no traceback.
    """

    def __init__(self, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self._lock = threading.RLock()
        self._started: list[subprocess.Popen[bytes]] = []
        self._orders: socket.socket | None = None
        self._ended = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def prepare(self) -> None:
        """Have a supervisor begin its imports, which take longer than reading a course and a class."""
        with self._lock:
            if CAN_FORK and not (self._orders and self._started[-1].poll() is None):
                self.no_more_workers()
                self._orders, theirs = socket.socketpair()
                with theirs:
                    self._start(f"supervise({os.getpid()})", stdin=theirs.fileno(), stdout=subprocess.DEVNULL)

    def new_worker(self, *, alone: bool) -> Pipes:
        """A new worker's pipes, which end if it can't start. One that is `alone` needs no fork."""
        with self._lock:
            if self._ended:
                raise EOFError
            if not CAN_FORK:
                process = self._start("serve_alone()", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
                assert process.stdout and process.stdin
                return process.stdout, process.stdin
            self.prepare()
            assert self._orders
            ours, theirs = socket.socketpair()
            with ours, theirs:
                ours.setblocking(True)  # whatever default the caller has set
                try:
                    socket.send_fds(self._orders, [SERVE if alone else FORK], [theirs.fileno()])
                except ConnectionError:  # it is dying, though `poll` may not say so yet; the next try gets a new one
                    self.no_more_workers()
                if alone:
                    self.no_more_workers()
                return ours.makefile("rb"), ours.makefile("wb")

    def no_more_workers(self) -> None:
        """Let the supervisor end once its workers have."""
        with self._lock:
            if self._orders:
                with self._orders, contextlib.suppress(OSError):
                    self._orders.shutdown(socket.SHUT_WR)  # a fork of the caller may hold a copy
                self._orders = None

    def end(self) -> None:
        """Kill whatever has not ended yet."""
        with self._lock:
            self._ended = True
            self.no_more_workers()
            while self._started:
                process = self._started.pop()
                process.kill()
                process.wait()

    def _start(self, call: str, *, stdin: int, stdout: int) -> "subprocess.Popen[bytes]":
        # Not "", which would follow the worker into each exercise's folder.
        path = [*map(os.path.abspath, filter(None, sys.path)), os.path.dirname(os.path.realpath(grader.__path__[0]))]
        code = f"import sys; sys.path[:] = {path!a}; from grader.workers import supervisor; supervisor.{call}"
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL if self._quiet else None,
            # Neither the order of a set in a check nor a sum's last digit may differ between runs.
            env=os.environ | ONE_THREAD | {"PYTHONHASHSEED": "0"},
            process_group=0,  # Ctrl-C is the caller's to handle
        )
        self._started = [*(each for each in self._started if each.poll() is None), process]
        return process
