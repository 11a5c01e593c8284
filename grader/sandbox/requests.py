"""The packets that a judge sends to its fork server."""

import struct

PACKET = struct.Struct("ii")  # request, process id
FORK, REAP, RELEASE = range(3)  # REAP is answered with the exit code; RELEASE is not answered


def scratch_of(root: str, pid: int) -> str:
    return f"{root}/{pid}"
