"""The packets that a judge sends to its fork server."""

import socket
import struct

PACKET = struct.Struct("ii")  # request, process id
FORK, REAP, RELEASE = range(3)  # REAP is answered with the exit code; RELEASE is not answered
MAX_SERVERS = 5  # each holds up to 200 MB


def packet_pair() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def scratch_of(root: str, pid: int) -> str:
    return f"{root}/{pid}"
