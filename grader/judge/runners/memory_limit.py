"""Limits what a check may allocate in the judge. Comparing shape (n, 1) with (n,) asks for n² entries."""

import contextlib
import os
import traceback
from collections.abc import Callable, Iterator

from grader.sandbox import CAN_FORK

FOR_THE_CHECK_MB = 1024  # beyond what the student's code may use


@contextlib.contextmanager
def memory_limit(students_mb: int) -> Iterator[Callable[[], None]]:
    """Gives a function that starts a new allowance. It counts from the size then, so no earlier case decides it."""
    if not CAN_FORK:
        yield lambda: None
        return
    import resource

    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    sizes = os.open("/proc/self/statm", os.O_RDONLY)

    def renew() -> None:
        used = int(os.pread(sizes, 100, 0).split()[5]) * resource.getpagesize()
        limit = used + ((students_mb + FOR_THE_CHECK_MB) << 20)
        resource.setrlimit(resource.RLIMIT_DATA, (limit if soft < 0 else min(limit, soft), hard))

    try:
        yield renew
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
        os.close(sizes)


def forget_variables(error: BaseException) -> None:
    """A failure is kept for its lines. With them, the arrays of all failed cases would pile up."""
    traceback.clear_frames(error.__traceback__)
    for frame, _ in traceback.walk_tb(error.__traceback__):
        len(frame.f_locals)  # before Python 3.13, a copy that a failed assert made lasts until this is read again
