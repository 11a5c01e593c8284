"""Temporary files are named after their process, so that another can remove them if that one is killed."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path


def own_prefix() -> str:
    return f"{_machine_prefix()}{os.getpid()}-"


def sweep() -> None:
    """Remove what this user's dead processes have left. Linux only."""
    prefix = _machine_prefix()
    for path in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
        owner = path.name.removeprefix(prefix).partition("-")[0]
        with contextlib.suppress(OSError, RecursionError):
            if path.lstat().st_uid == os.getuid() and not os.path.exists(f"/proc/{owner}"):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _machine_prefix() -> str:
    """A process id means something only on one machine, in one container, and TMPDIR may be shared."""
    return f"eigengrade-{os.uname().nodename}-{os.stat('/proc/self/ns/pid').st_ino}-"
