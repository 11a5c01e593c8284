"""A child process as the judge sees it, with limits on its time that are enforced from outside."""

import contextlib
import math
import os
import queue
import select
import signal
import socket
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from msgspec import Struct

from grader.sandbox.host.waiting import SLEEP_FACTOR, TimeLimitExceeded, WaitedTooLong, Waiting, slept_too_long
from grader.sandbox.protocol.channel import Inbox, Message, frame, write_all
from grader.sandbox.protocol.messages import Flooding, Sleeping
from grader.sandbox.protocol.requests import MAX_THREADS
from grader.sandbox.protocol.scratch import remove_tree

_TICK = 0.02
_NOT_WAITING = frozenset(b"RDTt")  # the states of a thread that wants a core or the disk, or was stopped from outside
_STARVED_SECONDS = 600
_WALL_FACTOR = 3  # where CPU time can't be read


class SandboxDied(Exception):
    """The child or its server was ended from outside, which is never the student's doing."""


class OutOfPatience(SandboxDied):
    """The run was dropped, since it took longer than its `Patience`."""


class Patience(Struct):
    """How long a run's children may be on a core or asleep, in all, before it is dropped. It decides no verdict."""

    seconds: float = math.inf
    outlasts_timeouts: bool = True
    spent: float = 0

    def spend(self, seconds: float) -> None:
        """Count some time. Raises OutOfPatience."""
        self.spent += seconds
        if self.spent > self.seconds:
            raise OutOfPatience("the work took long")

    def note_timeout(self) -> None:
        """Learn that a child has passed its time limit. Raises OutOfPatience."""
        if not self.outlasts_timeouts:
            raise OutOfPatience("the work hit its time limit")


class Process(ABC):
    """A child with which messages can be exchanged, within a time budget."""

    def __init__(self, scratch: str) -> None:
        self.on_flood: Callable[[], None] = lambda: None
        self.confine_thread: Callable[[], None] = lambda: None  # gives the calling thread this child's rights
        self.patience = Patience()
        self.waiting = Waiting()
        self.scratch = scratch  # the folder in which the child may write
        self._inbox = Inbox(self._read)

    def send(self, message: Message) -> None:
        """Send a message. Raises EOFError if the child has ended."""
        self._write(frame(message))

    def receive(self) -> Message:
        """Wait for the next message. Raises EOFError, Junk or TimeLimitExceeded."""
        while isinstance(message := self._inbox.receive(), Flooding | Sleeping):
            if isinstance(message, Flooding):
                self.on_flood()
            else:
                self.waiting.announce(message.seconds)
        return message

    @abstractmethod
    def allow(self, seconds: float, total: float | None = None) -> None:
        """Start a new budget, which ends sooner if that and those before it would pass `total`."""

    @abstractmethod
    def exit_code(self) -> int:
        """End the child, and say how it ended. Negative for a signal."""

    @abstractmethod
    def release(self) -> None:
        """End the child."""

    @abstractmethod
    def _write(self, data: bytes) -> None: ...

    @abstractmethod
    def _read(self, size: int) -> bytes: ...


class Forked(Process):
    """A fork server's child. Its budget counts CPU time, and sleep, but not time spent waiting for a core."""

    def __init__(self, pid: int, channel: socket.socket, scratch: str, end: Callable[[bool], int]) -> None:
        super().__init__(scratch)
        self._pid = pid
        self._channel = channel
        self._end = end
        self._clock = (~pid << 3) | 2  # what clock_getcpuclockid(pid) gives
        self._counted = 0.0  # the CPU time that `patience` knows of
        channel.setblocking(False)

    def allow(self, seconds: float, total: float | None = None) -> None:
        now = self._cpu_time()
        self.patience.spent += now - self._counted
        self._counted = now
        if total is None:
            self._first_started, self._asleep, self._waited = now, 0.0, 0.0
        self._seconds = seconds
        self._started = now if total is None else min(now, self._first_started + total - seconds)
        self._next_poll = time.monotonic() + _TICK

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[self._channel.send(rest, socket.MSG_NOSIGNAL) :]
            except BlockingIOError:
                self._wait(to_write=True)
            except ConnectionError:
                raise EOFError from None

    def exit_code(self) -> int:
        # A child may close the channel and live on; then our own kill must not look like one from outside.
        self.patience, self.waiting = Patience(), Waiting()
        with contextlib.suppress(TimeLimitExceeded):
            self.allow(0.5)
            while self._states() != b"Z":
                time.sleep(0.001)
                if time.monotonic() > self._next_poll:
                    self._poll(idle=True)
            code = self._finish(wait=True)
            if code == -signal.SIGKILL:
                raise SandboxDied("a process of the sandbox was killed from outside")
            return code
        self._finish(wait=True)
        return 0

    def release(self) -> None:
        self._finish(wait=False)

    def _finish(self, *, wait: bool) -> int:
        if self._channel.fileno() < 0:
            return 0
        try:
            return self._end(wait)
        finally:
            self._channel.close()

    def _read(self, size: int) -> bytes:
        self._wait()
        try:
            return self._channel.recv(size)
        except ConnectionError:
            return b""

    def _wait(self, *, to_write: bool = False) -> None:
        # Not `poll`, which rounds up to milliseconds: a child that spoke between short naps was never seen asleep.
        wanted = ([], [self._channel]) if to_write else ([self._channel], [])
        while True:
            remaining = self._next_poll - time.monotonic()
            if remaining > 0 and any(select.select(*wanted, [], remaining)):
                return
            ready = any(select.select(*wanted, [], 0))
            try:
                self._poll(idle=remaining > 0 and not ready)
            except TimeLimitExceeded as error:
                if not isinstance(error, WaitedTooLong):
                    self.patience.note_timeout()
                raise
            if ready:
                return

    def _poll(self, *, idle: bool) -> None:
        """Raise if the child is past a limit."""
        self._next_poll = time.monotonic() + _TICK
        states = self._states()  # before the clock, or a child that has just answered could seem not to have run
        now = self._cpu_time()
        has_run = now > self._counted
        self.patience.spend(now - self._counted)
        self._counted = now
        if now - self._started > self._seconds:
            raise TimeLimitExceeded(f"used more than the {self._seconds:g} s of CPU time allowed")
        if len(states) > 1 + MAX_THREADS:
            raise TimeLimitExceeded(f"started more than {MAX_THREADS} threads")
        # Counting polls, not the clock, so that a suspended or busy machine costs nobody anything.
        self._waited += _TICK
        if idle and _NOT_WAITING.isdisjoint(states):
            self._asleep += _TICK
            self.patience.spend(_TICK)
            # Its limits are small, so `waiting` gets only what is sure: threads that take turns can all seem asleep.
            if states and not has_run:
                self.waiting.see(_TICK)
        if self._asleep > SLEEP_FACTOR * self._seconds:
            raise TimeLimitExceeded(slept_too_long(self._seconds))
        if self._waited > _STARVED_SECONDS + 10 * self._seconds:
            raise SandboxDied("the machine was too busy to run the student's code")

    def _cpu_time(self) -> float:
        try:
            return time.clock_gettime(self._clock)
        except OSError:
            raise SandboxDied("a process of the sandbox has vanished") from None

    def _states(self) -> bytes:
        """One letter for each of the child's threads."""
        states = b""
        with contextlib.suppress(OSError):
            for thread in os.listdir(f"/proc/{self._pid}/task"):
                with contextlib.suppress(OSError), open(f"/proc/{self._pid}/task/{thread}/stat", "rb") as stat:
                    states += stat.read().rpartition(b") ")[2][:1]
        return states


class Spawned(Process):
    """A plain subprocess, for systems without fork. It is not confined, and its budget is wall time."""

    def __init__(self, process: "subprocess.Popen[bytes]", scratch: str) -> None:
        super().__init__(scratch)
        self._process = process
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=2048)
        threading.Thread(target=self._pump, daemon=True).start()  # Windows can't wait on a pipe with a timeout

    def allow(self, seconds: float, total: float | None = None) -> None:
        self._seconds = seconds
        self._left = _WALL_FACTOR * seconds

    def _write(self, data: bytes) -> None:
        assert self._process.stdin
        try:
            write_all(self._process.stdin.fileno(), data)
        except OSError:
            raise EOFError from None

    def exit_code(self) -> int:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.release()
        return self._process.returncode

    def release(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        self._process.stdin.close()
        remove_tree(self.scratch)

    def _pump(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while chunk := pipe.read(1 << 16):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _read(self, size: int) -> bytes:
        started = time.monotonic()
        with contextlib.suppress(queue.Empty):
            if self._left > 0:
                chunk = self._chunks.get(timeout=self._left)
                self._left -= time.monotonic() - started
                return chunk
        raise TimeLimitExceeded(f"ran for more than the {self._seconds:g} s allowed")
