"""The fork server: holds the libraries, and forks a fresh child on each request.

It talks to one judge over a packet socket, and ends, with its child and scratch space, when that closes.
"""

import ctypes
import os
import signal
import socket
import sys
from typing import NoReturn

import msgspec

from grader.sandbox.guest import child, forbidden
from grader.sandbox.guest.rehearsal import rehearse
from grader.sandbox.linux.confine import Jail
from grader.sandbox.protocol.messages import Ready, Setup
from grader.sandbox.protocol.requests import FORK, NUMBER, REAP
from grader.sandbox.protocol.scratch import remove_tree, scratch_in
from grader.sandbox.protocol.seeding import unrepeatable_sources

_CHANNEL = 3
_MAX_DESCRIPTOR = 1 << 16


def main(control: socket.socket) -> NoReturn:
    """Set up as the judge asks, then serve it until it closes the socket."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if not (first := control.recv(1 << 20)):
        os._exit(0)
    setup = msgspec.msgpack.decode(first, type=Setup)
    server = _ForkServer(control, scratch_in(setup.scratch))
    try:
        os.nice(max(0, setup.niceness - os.nice(0)))
        os.makedirs(setup.scratch, 0o700)
        forbidden.install(setup.forbidden)
        child.prepare(server.scratch)
        rehearse()
        control.send(msgspec.msgpack.encode(Ready(os.getpid(), unrepeatable_sources(), server.confine(setup))))
        server.serve()
    except ConnectionError:
        pass
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        server.reap()
        remove_tree(setup.scratch)
        os._exit(0)


class _ForkServer:
    """Forks one child at a time. It does all that it can itself, since a child must copy each page that it touches."""

    def __init__(self, control: socket.socket, scratch: str) -> None:
        self.scratch = scratch
        self._control = control
        self._pid = os.getpid()
        self._jail: Jail | None = None
        self._child = 0
        self._untouched: os.stat_result | None = None
        # `os.fork` tidies up after other threads even if there are none, which costs a child fifty pages.
        self._fork = ctypes.PyDLL(None).fork if len(sys._current_frames()) == 1 else os.fork

    def confine(self, setup: Setup) -> str:
        """Restrict this process, and prepare to confine its children. Returns why that can't be done, or ""."""
        try:
            self._jail = Jail(setup.confinement, setup.scratch) if setup.confinement else None
        except OSError as error:
            return str(error)
        return ""

    def serve(self) -> None:
        """Answer requests until the socket closes."""
        while True:
            request, descriptors, _, _ = socket.recv_fds(self._control, 1, 1)
            if not request:
                return
            status = self.reap()
            if request == FORK:
                self._control.send(NUMBER.pack(self._start_child(descriptors[0])))
            elif request == REAP:
                self._control.send(NUMBER.pack(status))

    def reap(self) -> int:
        """Kill the child, if any, clear its scratch folder, and return its exit code."""
        pid, self._child = self._child, 0
        if not pid:
            return 0
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if not self._scratch_is_untouched():
            remove_tree(self.scratch)
            self._untouched = None
        return status

    def _scratch_is_untouched(self) -> bool:
        """Whether the folder is unused. Any use moves one of its times from zero, and a child can't set them."""
        try:
            return os.lstat(self.scratch) == self._untouched
        except FileNotFoundError:
            return False

    def _start_child(self, channel: int) -> int:
        if self._untouched is None:
            os.mkdir(self.scratch, 0o700)
            os.utime(self.scratch, (0, 0))
            self._untouched = os.lstat(self.scratch)
        if (pid := self._fork()) == 0:
            self._become_child(channel)
        os.close(channel)
        if pid < 0:
            raise OSError("no process could be started")
        self._child = pid
        return int(pid)

    def _become_child(self, channel: int) -> NoReturn:
        try:
            os.chdir(self.scratch)
            if self._jail:
                self._jail.enter(self.scratch)
            os.dup2(channel, _CHANNEL)
            os.closerange(_CHANNEL + 1, _MAX_DESCRIPTOR)
            if os.getppid() == self._pid:
                child.serve(_CHANNEL, _CHANNEL)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)
