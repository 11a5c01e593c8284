"""Starts a pool's worker processes, and ends them."""

import contextlib
import multiprocessing
import os
import socket
import threading
from multiprocessing.connection import Connection
from typing import Any

from grader.sandbox import CAN_FORK
from grader.workers import supervisor


class Crew:
    """Where there is fork, a foreman imports the judge once, and each worker is a fork of it that dies with it."""

    def __init__(self) -> None:
        self._processes: list[Any] = []
        self._orders: socket.socket | None = None

    def prepare(self) -> None:
        """Have a foreman start its imports."""
        if CAN_FORK and not (self._orders and self._processes[-1].is_alive()):
            self.disband()
            self._orders, theirs = socket.socketpair()
            with theirs:
                self._start("fork" if threading.active_count() == 1 else "spawn", supervisor.take_orders, theirs)

    def hire(self, *, alone: bool) -> Connection:
        """Our end of a new worker's pipe, which ends if the worker can't start. A lone one needs no fork."""
        self.prepare()  # first, or the foreman would inherit the pipe
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            if self._orders:
                with contextlib.suppress(ConnectionError):
                    socket.send_fds(self._orders, [supervisor.SERVE if alone else supervisor.FORK], [theirs.fileno()])
            else:
                self._start("spawn", supervisor.serve_alone, theirs)
        if alone:
            self.disband()
        return ours

    def disband(self) -> None:
        """No more workers are needed."""
        if self._orders:
            with self._orders, contextlib.suppress(OSError):
                self._orders.shutdown(socket.SHUT_WR)  # a fork may hold a copy, so closing would say nothing
            self._orders = None

    def end(self, patience: float = 0) -> None:
        self.disband()
        while self._processes:
            process = self._processes.pop()
            process.join(patience)
            process.kill()
            process.join()
            process.close()

    def _start(self, method: str, target: Any, argument: object) -> None:
        os.environ["PYTHONHASHSEED"] = "0"  # for a spawned judge; a forked one has it from the command
        context: Any = multiprocessing.get_context(method)
        process = context.Process(target=target, args=(argument,))
        process.start()
        self._processes.append(process)
