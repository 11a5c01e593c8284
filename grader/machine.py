"""Tell what this machine has, and set a process up to share them: one thread, and no life beyond its parent's."""

import contextlib
import gc
import os
import sys
from collections.abc import Collection

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")
# For NumPy's libraries: a sum must not depend on the number of cores, and forking needs a single thread.
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_PR_SET_PDEATHSIG, _SIGKILL = 1, 9
_M_ARENA_MAX = -8


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def keep_to(cores: Collection[int], pid: int = 0) -> None:
    """Have this process, or another, run only on these cores. It is only for speed, so a refusal is passed over."""
    with contextlib.suppress(OSError):
        os.sched_setaffinity(pid, cores)


def share_one_heap() -> None:
    """Have later threads use the same heap. glibc gives them many, each of which stays as large as it has ever been."""
    import ctypes

    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Collect all garbage, and give the heap's free pages back to the system."""
    import ctypes

    gc.collect()
    getattr(ctypes.CDLL(None), "malloc_trim", int)(0)  # only glibc has it


def die_with(parent: int | None) -> None:
    """Have Linux kill this process when its parent ends."""
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, _SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
