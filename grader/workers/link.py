"""The pipes between a pool and one of its workers."""

import contextlib
import pickle
from typing import Any, NoReturn

from grader.workers.processes import Processes
from grader.workers.worker import WorkerDied, send

_KILLED = "its process was killed"


class Link:
    """The pool's end of one worker."""

    def __init__(self, processes: Processes, *, alone: bool) -> None:
        self._replies, self._requests = processes.new_worker(alone=alone)

    def ask(self, request: object) -> list[Any]:
        """Send a request and return the first reply. Raises as `next_reply` does."""
        try:
            send(self._requests, request)
        except OSError:
            self._end_with(WorkerDied(_KILLED))
        return self.next_reply()

    def next_reply(self) -> list[Any]:
        """Wait for a reply. Raises the error that ended the worker, or `WorkerDied`."""
        try:
            reply: list[Any] | Exception = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            reply = WorkerDied(_KILLED)
        if isinstance(reply, Exception):
            self._end_with(reply)
        return reply

    def close(self) -> None:
        """Tell the worker to end, and wait until it has cleared up."""
        with contextlib.suppress(OSError, ValueError), self._replies, self._requests:
            send(self._requests, None)
            self._replies.read()

    def _end_with(self, error: Exception) -> NoReturn:
        self.close()
        raise error
