"""Names and removes scratch folders. Each is named after its process, so that another can remove it after a kill."""

import contextlib
import os
import tempfile
from pathlib import Path


def scratch_prefix() -> str:
    """How the names of this process's scratch folders begin."""
    return f"{_machine_prefix()}{os.getpid()}-"


def sweep() -> None:
    """Remove what this user's dead processes have left. Linux only."""
    prefix = _machine_prefix()
    for path in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
        owner = path.name.removeprefix(prefix).partition("-")[0]
        with contextlib.suppress(OSError):
            if path.lstat().st_uid == os.getuid() and not os.path.exists(f"/proc/{owner}"):
                remove_tree(str(path))


def remove_tree(root: str) -> None:
    """Remove what can be. Unlike `shutil.rmtree`, it copes with folders nested without end or closed to their owner."""
    with contextlib.suppress(OSError):
        return os.rmdir(root)
    folders = [] if os.path.islink(root) else [root]
    for folder in folders:  # grows as we go
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry.path, 0o700)
                    os.rename(entry.path, lifted := os.path.join(root, os.urandom(8).hex()))
                    folders.append(lifted)
                else:
                    os.unlink(entry.path)
    for folder in reversed(folders):
        with contextlib.suppress(OSError):
            os.rmdir(folder)
    return None


def _machine_prefix() -> str:
    """Name this machine and container, since a process id means nothing elsewhere and TMPDIR may be shared."""
    return f"eigengrade-{os.uname().nodename}-{os.stat('/proc/self/ns/pid').st_ino}-"


def scratch_in(root: str) -> str:
    """The folder in which a child works, inside its server's."""
    return f"{root}/work"
