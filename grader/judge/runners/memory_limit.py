"""Limit what a check may allocate in the judge, and give back what large results leave behind.

A check needs a limit too: comparing shape (n, 1) with (n,) asks for n² entries.
"""

import contextlib
import os
import traceback
from collections.abc import Callable, Iterator

from msgspec import Struct

from grader.machine import CAN_FORK, release_memory

FOR_THE_CHECK_MB = 1024  # beyond what the student's code may use
_GROWTH_TO_TRIM = 4 << 20


class MemoryInUse(Struct):
    """The size of this process, in bytes."""

    total: int
    data: int


def memory_in_use() -> MemoryInUse:
    """Ask Linux for the size of this process."""
    with open("/proc/self/statm", "rb") as file:
        return _parse_statm(file.read())


def _parse_statm(line: bytes) -> MemoryInUse:
    total, _resident, _shared, _text, _libraries, data, *_ = line.split()
    page = os.sysconf("SC_PAGE_SIZE")
    return MemoryInUse(int(total) * page, int(data) * page)


@contextlib.contextmanager
def memory_limit(students_mb: int) -> Iterator[Callable[[], None]]:
    """Limit this process's memory within the block, and yield a function that renews the allowance.

    Each allowance counts from the size at that moment, so no earlier case decides it.
    """
    if not CAN_FORK:
        yield lambda: None
        return
    import resource

    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    sizes = os.open("/proc/self/statm", os.O_RDONLY)

    last = b""

    def renew() -> None:
        nonlocal last
        if last == (last := os.pread(sizes, 100, 0)):
            return
        limit = _parse_statm(last).data + ((students_mb + FOR_THE_CHECK_MB) << 20)
        resource.setrlimit(resource.RLIMIT_DATA, (limit if soft < 0 else min(limit, soft), hard))

    try:
        yield renew
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
        os.close(sizes)


class GarbageCollector:
    """Gives back the memory that large results leave behind in a process that lives long."""

    def __init__(self) -> None:
        self._trimmed_size = memory_in_use().data if CAN_FORK else 0

    def collect_if_grown(self) -> None:
        """Collect and trim, if the process has grown since the last time."""
        if CAN_FORK and memory_in_use().data > self._trimmed_size + _GROWTH_TO_TRIM:
            release_memory()  # the collector counts objects, so a few large arrays in a cycle never set it off
            self._trimmed_size = memory_in_use().data


def forget_variables(error: BaseException) -> None:
    """Drop the local variables that a traceback holds, or the arrays of all failed cases would pile up."""
    traceback.clear_frames(error.__traceback__)
    for frame, _ in traceback.walk_tb(error.__traceback__):
        len(frame.f_locals)  # before Python 3.13, a copy that a failed assert made lasts until this is read again
