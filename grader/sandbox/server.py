"""The fork server: holds the libraries, and forks a fresh child on each request.

It talks to one judge over a packet socket, and ends, with its children and scratch space, when that closes.
"""

import os
import signal
import socket
import struct
import sys
from collections.abc import Callable
from typing import NoReturn

import msgspec

from grader.sandbox import child, forbidden
from grader.sandbox.confine import Jail
from grader.sandbox.leftovers import remove_tree
from grader.sandbox.messages import Setup
from grader.sandbox.requests import FORK, PACKET, REAP, RELEASE, scratch_of

_CHANNEL = 3
_MAX_DESCRIPTOR = 1 << 16


def main(control: socket.socket) -> NoReturn:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if not (first := control.recv(1 << 20)):
        os._exit(0)
    setup = msgspec.msgpack.decode(first, type=Setup)
    children: set[int] = set()
    try:
        os.makedirs(setup.scratch, 0o700)
        forbidden.install(setup.forbidden)
        child.prepare()
        enter, complaint = _confinement(setup)
        control.send(b"+" + complaint.encode())
        _serve(control, setup.scratch, enter, children)
    except ConnectionError:
        pass
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        for pid in children:
            _reap(pid)
        remove_tree(setup.scratch)
        os._exit(0)


def _confinement(setup: Setup) -> tuple[Callable[[str], None] | None, str]:
    if setup.confinement is None:
        return None, ""
    try:
        return Jail(setup.confinement, setup.scratch).enter, ""
    except OSError as error:
        return None, str(error)


def _serve(control: socket.socket, scratch_root: str, enter: Callable[[str], None] | None, children: set[int]) -> None:
    server = os.getpid()
    while True:
        packet, descriptors, _, _ = socket.recv_fds(control, PACKET.size, 1)
        if not packet:
            return
        request, pid = PACKET.unpack(packet)
        if request == FORK:
            if (pid := os.fork()) == 0:
                _become_child(control, descriptors[0], scratch_root, enter, server)
            os.close(descriptors[0])
            children.add(pid)
            control.send(struct.pack("i", pid))
            continue
        status = _reap(pid)
        children.discard(pid)
        remove_tree(scratch_of(scratch_root, pid))
        if request == REAP:
            control.send(struct.pack("i", status))
        else:
            assert request == RELEASE


def _become_child(
    control: socket.socket, channel: int, scratch_root: str, enter: Callable[[str], None] | None, server: int
) -> NoReturn:
    try:
        control.detach()  # its descriptor is closed below
        scratch = scratch_of(scratch_root, os.getpid())
        os.mkdir(scratch, 0o700)
        os.chdir(scratch)
        if enter:
            enter(scratch)
        os.dup2(channel, _CHANNEL)
        os.closerange(_CHANNEL + 1, _MAX_DESCRIPTOR)
        if os.getppid() == server:
            child.serve(_CHANNEL, _CHANNEL, scratch)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _reap(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
