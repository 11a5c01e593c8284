"""Find out whether this machine can give what the limits promise. If it can't, lost points may be its fault."""

import shutil
import tempfile

from grader.judge.runners.memory_limit import FOR_THE_CHECK_MB, memory_in_use
from grader.sandbox import CAN_FORK

_LEAST_FREE_MB = 16
_IN_DOUBT = "The lost points may be this machine's fault"


def shortage(memory_mb: int, *, disk_was_full: bool) -> str:
    """The reason to hold a mark that has lost points, or an empty string if the machine is not to blame."""
    if disk_was_full or shutil.disk_usage(tempfile.gettempdir()).free < _LEAST_FREE_MB << 20:
        return f"{_IN_DOUBT}: the disk for temporary files was full. Make room there or set TMPDIR, and run again."
    if CAN_FORK and (option := _low_limit(memory_mb)):
        return f"{_IN_DOUBT}: `ulimit -{option}` is too low for the exercise's limits. Raise it, and run again."
    return ""


def _low_limit(memory_mb: int) -> str:
    """The letter of a `ulimit` that gives less than the sandbox promises, or nothing."""
    import resource

    # Where the sandbox sets a soft limit itself, only the hard one matters.
    memory_kb = (memory_mb + FOR_THE_CHECK_MB) << 10
    for option, limit, which, unit, needed in [
        ("v", resource.RLIMIT_AS, "soft", 1024, memory_kb),
        ("d", resource.RLIMIT_DATA, "soft", 1024, memory_kb),
        ("s", resource.RLIMIT_STACK, "soft", 1024, 4096),
        ("f", resource.RLIMIT_FSIZE, "hard", 1024, 64 << 10),
        ("n", resource.RLIMIT_NOFILE, "hard", 1, 256),
        ("u", resource.RLIMIT_NPROC, "soft", 1, 256),
        ("t", resource.RLIMIT_CPU, "soft", 1, 600),
    ]:
        soft, hard = resource.getrlimit(limit)
        value = soft if which == "soft" else hard
        if value == resource.RLIM_INFINITY:
            continue
        if option in "vd":
            needed += memory_in_use().total >> 10
        if value < needed * unit:
            return option
    return ""
