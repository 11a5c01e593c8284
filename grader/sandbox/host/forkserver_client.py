"""Hands out fresh children, from one fork server for each set of libraries in use."""

import contextlib
import functools
import os
import socket
import sys
import tempfile

import msgspec

from grader.cache import Cache
from grader.digests import code_digest
from grader.errors import UserError
from grader.machine import CAN_FORK, keep_to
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
    """The fork servers of one judge.

    There are several because a student who imports only NumPy is forked from a small one, which is much faster.
    """

    def __init__(self, confinement: Confinement | None, forbidden: list[str]) -> None:
        if confinement and confinement.required and not CAN_FORK:
            raise NoSandbox("the sandbox needs Linux")
        self._confinement = _with_filter(confinement) if confinement and CAN_FORK else None
        self._forbidden = forbidden
        self._servers: dict[frozenset[str], _Connection | _Spawner] = {}

    def __reduce__(self) -> tuple[type["ForkServerClient"], tuple[None, list[str]]]:
        """Give another process a client of its own. Only systems without fork need this."""
        assert not CAN_FORK
        return ForkServerClient, (None, self._forbidden)

    def child(self, libraries: frozenset[str]) -> Process:
        """Start a child that holds these libraries."""
        return self._server(libraries).child()

    def prepare(self, libraries: frozenset[str]) -> str | None:
        """Start the server for these libraries now, so that every fork of this process can use it.

        Returns a folder that the server removes if this process is killed. Student code can't read what is put there.
        """
        server = self._server(libraries) if CAN_FORK else None
        return server.folder if isinstance(server, _Connection) else None

    def _server(self, libraries: frozenset[str]) -> "_Connection | _Spawner":
        server = self._servers.pop(libraries, None)
        if server is None:
            if len(self._servers) >= MAX_SERVERS:
                self._servers.pop(next(iter(self._servers))).close()
            if CAN_FORK:
                server = _Connection(libraries, self._forbidden, self._confinement)
            else:
                server = _Spawner(libraries, self._forbidden)
        self._servers[libraries] = server  # last is the most recently used
        return server

    def close(self) -> None:
        """End every server. A later `child` starts a new one."""
        while self._servers:
            self._servers.popitem()[1].close()


def _with_filter(confinement: Confinement) -> Confinement | None:
    """Add the compiled seccomp filter. None if there is no libseccomp and confinement is optional."""
    system = f"{os.uname().machine} {os.uname().release} {sys.executable} {sys.version} {sys.maxsize}"
    key = f"seccomp {system} {code_digest('sandbox/linux')}"
    if not (program := Cache().get(key)):
        try:
            from grader.sandbox.linux.syscalls import compile_filter
        except (ImportError, OSError, RuntimeError):  # the last is pyseccomp's, without its library
            if confinement.required:
                raise NoSandbox("libseccomp is missing (install the package libseccomp2)") from None
            return None
        Cache().set(key, program := compile_filter())
    return msgspec.structs.replace(confinement, syscall_filter=program)


def _confine_thread(confinement: Confinement, folder: str, pid: int) -> None:
    from grader.sandbox.linux.confine import confine_thread  # which only Linux can import

    confine_thread(confinement, folder, pid)


class _Connection:
    """One fork server, and the socket to it."""

    def __init__(self, libraries: frozenset[str], forbidden: list[str], confinement: Confinement | None) -> None:
        self._control = launch.start_server(libraries)
        self._busy = False
        # The server makes the folder, so that there is no moment at which a killed judge would leave it behind.
        self.folder = os.path.join(tempfile.gettempdir(), scratch.scratch_prefix() + os.urandom(8).hex())
        try:
            self._send(msgspec.msgpack.encode(Setup(forbidden, self.folder, confinement, os.nice(0))))
            ready = msgspec.msgpack.decode(self._receive(), type=Ready)
            self._pid = ready.pid
            if ready.why_unconfined and confinement and confinement.required:
                raise NoSandbox(ready.why_unconfined)
            self._confinement = None if ready.why_unconfined else confinement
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
        for each in (pid, self._pid):
            keep_to(os.sched_getaffinity(0), each)  # they take turns with the judge, so they run where it does
        self._busy = True
        child = Forked(pid, ours, scratch.scratch_in(self.folder), self._end)
        if self._confinement:
            child.confine_thread = functools.partial(_confine_thread, self._confinement, child.scratch, pid)
        return child

    def close(self) -> None:
        with self._control, contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
            while self._control.recv(4096):  # until it has ended
                pass
        scratch.remove_tree(self.folder)
        scratch.sweep()

    def _end(self, wait: bool) -> int:
        self._busy = False
        if not wait:
            with contextlib.suppress(SandboxDied):
                self._send(RELEASE)
            return 0
        self._send(REAP)
        (code,) = NUMBER.unpack(self._receive())
        return int(code)

    def _send(self, packet: bytes, *descriptors: int) -> None:
        try:
            if descriptors:
                socket.send_fds(self._control, [packet], descriptors)
            else:
                self._control.send(packet)
        except OSError as error:
            raise SandboxDied(f"the fork server has ended ({error.strerror})") from None

    def _receive(self) -> bytes:
        with contextlib.suppress(ConnectionError):
            if packet := self._control.recv(4096):
                return packet
        raise SandboxDied("the fork server has ended")


class _Spawner:
    """Takes the place of a fork server where there is no fork.

    It keeps the next interpreter starting while this one works, so that a saved file is checked at once.
    """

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
