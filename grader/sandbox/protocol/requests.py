"""The requests that a judge makes of its fork server, and the limits that both know."""

import socket
import struct

FORK, REAP, RELEASE = b"F", b"R", b"X"  # each ends the child before it
NUMBER = struct.Struct("i")  # the answer: a process id to FORK, an exit code to REAP, none to RELEASE
MAX_THREADS = 200  # that a child may start
MAX_SERVERS = 5  # each holds up to 200 MB


def packet_pair() -> tuple[socket.socket, socket.socket]:
    """A pair of connected sockets that keep messages apart."""
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
