"""In the judge: hands out fresh children, from one fork server for each set of libraries in use."""

import contextlib
import os
import socket
import sys
import tempfile
from pathlib import Path

import msgspec

from grader.cache import Cache, code_stamp
from grader.errors import UserError
from grader.sandbox.host import launch
from grader.sandbox.host.process import Forked, Process, SandboxDied, Spawned
from grader.sandbox.protocol import scratch
from grader.sandbox.protocol.messages import Confinement, Ready, Setup
from grader.sandbox.protocol.requests import FORK, MAX_SERVERS, NUMBER, REAP, RELEASE


class NoSandbox(UserError):
    """Student code can't be confined here."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)  # unpickling passes `args` to this method again
        self.reason = reason

    def __str__(self) -> str:
        return (
            f"Student code can't be confined here: {self.reason}. "
            "Use the Dockerfile, or, only for code that you trust, --no-sandbox."
        )


class ForkServerClient:
    """A student who imports only NumPy is forked from a small server, which is several times faster."""

    def __init__(self, confinement: Confinement | None, forbidden: list[str]) -> None:
        if confinement and confinement.required and not launch.CAN_FORK:
            raise NoSandbox("the sandbox needs Linux")
        self._confinement = _with_filter(confinement) if confinement and launch.CAN_FORK else None
        self._forbidden = forbidden
        self._sources: dict[frozenset[str], _Connection | _Spawner] = {}

    def __reduce__(self) -> tuple[type["ForkServerClient"], tuple[None, list[str]]]:
        """Without fork, another process gets a nursery of its own."""
        assert not launch.CAN_FORK
        return ForkServerClient, (None, self._forbidden)

    def child(self, libraries: frozenset[str]) -> Process:
        return self._source(libraries).child()

    def prepare(self, libraries: frozenset[str]) -> None:
        """Start the server for these libraries now, so that every fork of this process can use it."""
        if launch.CAN_FORK:
            self._source(libraries)

    def _source(self, libraries: frozenset[str]) -> "_Connection | _Spawner":
        source = self._sources.pop(libraries, None)
        if source is None:
            if len(self._sources) >= MAX_SERVERS:
                self._sources.pop(next(iter(self._sources))).close()
            if launch.CAN_FORK:
                source = _Connection(libraries, self._forbidden, self._confinement)
            else:
                source = _Spawner(libraries, self._forbidden)
        self._sources[libraries] = source  # last is the most recently used
        return source

    def close(self) -> None:
        while self._sources:
            self._sources.popitem()[1].close()


def _with_filter(confinement: Confinement) -> Confinement | None:
    sources = code_stamp([sys.executable, Path(__file__).parents[1] / "linux" / "syscalls.py"])
    key = f"seccomp {os.uname().machine} {os.uname().release} {sources}"
    if not (program := Cache().get(key)):
        try:
            from grader.sandbox.linux.syscalls import compile_filter
        except (ImportError, OSError, RuntimeError):  # the last is pyseccomp's, without its library
            if confinement.required:
                raise NoSandbox("libseccomp is missing (install the package libseccomp2)") from None
            return None
        Cache().set(key, program := compile_filter())
    return msgspec.structs.replace(confinement, syscall_filter=program)


class _Connection:
    def __init__(self, libraries: frozenset[str], forbidden: list[str], confinement: Confinement | None) -> None:
        self._control = launch.start_server(libraries)
        self._busy = False
        # The server makes the folder, so that there is no moment at which a killed judge would leave it behind.
        self._scratch = os.path.join(tempfile.gettempdir(), scratch.scratch_prefix() + os.urandom(8).hex())
        try:
            self._send(msgspec.msgpack.encode(Setup(forbidden, self._scratch, confinement)))
            ready = msgspec.msgpack.decode(self._receive(), type=Ready)
            if ready.why_unconfined and confinement and confinement.required:
                raise NoSandbox(ready.why_unconfined)
            if ready.unrepeatable:
                raise SandboxDied(
                    f"{', '.join(ready.unrepeatable)} can't be made repeatable with these versions of NumPy and "
                    "Python, so the same work could get different marks (install an earlier NumPy)"
                )
        except BaseException:
            self.close()
            raise

    def child(self) -> Process:
        assert not self._busy, "a server has one child at a time"
        ours, theirs = socket.socketpair()
        with theirs:
            self._send(FORK, theirs.fileno())
        (pid,) = NUMBER.unpack(self._receive())
        self._busy = True
        return Forked(pid, ours, scratch.scratch_in(self._scratch), self._end)

    def close(self) -> None:
        with self._control, contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
            while self._control.recv(4096):  # until it has ended
                pass
        scratch.remove_tree(self._scratch)
        scratch.sweep()

    def _end(self, wait: bool) -> int:
        self._busy = False
        if not wait:
            with contextlib.suppress(SandboxDied):
                self._send(RELEASE)
            return 0
        self._send(REAP)
        return int(NUMBER.unpack(self._receive())[0])

    def _send(self, packet: bytes, *descriptors: int) -> None:
        try:
            socket.send_fds(self._control, [packet], descriptors) if descriptors else self._control.send(packet)
        except OSError as error:
            raise SandboxDied(f"the fork server has ended ({error.strerror})") from None

    def _receive(self) -> bytes:
        with contextlib.suppress(ConnectionError):
            if packet := self._control.recv(4096):
                return packet
        raise SandboxDied("the fork server has ended")


class _Spawner:
    """Keeps the next interpreter starting while this one works, so that a saved file is checked at once."""

    def __init__(self, libraries: frozenset[str], forbidden: list[str]) -> None:
        self._libraries = libraries
        self._forbidden = forbidden
        self._next = self._spawn()

    def child(self) -> Process:
        ready, self._next = self._next, self._spawn()
        return ready

    def close(self) -> None:
        self._next.release()

    def _spawn(self) -> Process:
        scratch = tempfile.mkdtemp(prefix="eigengrade-")
        return Spawned(launch.start_alone(self._libraries, self._forbidden, scratch), scratch)
