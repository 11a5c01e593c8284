"""A cache on disk for what is slow to make: compiled templates, typeset statements, how known mistakes behave.

Losing any of it costs only time. A key holds the `digests` of the code and the course that its value came from.
"""

import hashlib
import os
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

DIGEST_SIZE = hashlib.sha256().digest_size
_KEPT_SECONDS = 60 * 24 * 3600


class Cache:
    """Bytes by key, in a folder that only this user can enter. Has the methods that jinja2 asks of a cache client."""

    def get(self, key: str) -> bytes:
        """Return the value, or no bytes if it is absent or damaged."""
        with suppress(OSError):
            stored = _path(key).read_bytes()
            if stored[:DIGEST_SIZE] == hashlib.sha256(stored[DIGEST_SIZE:]).digest():
                return stored[DIGEST_SIZE:]
        return b""

    def set(self, key: str, value: bytes, timeout: int | None = None) -> None:
        """Store a value if that is possible. `timeout` is jinja2's, and is ignored."""
        # No lock or rename is needed: a reader that meets half a file finds the wrong digest.
        with suppress(OSError):
            _path(key).write_bytes(hashlib.sha256(value).digest() + value)
            _forget_old_entries()


def home() -> Path:
    """Return the folder of all that Eigengrade keeps for this user."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "eigengrade")


def _path(key: str) -> Path:
    return _folder() / hashlib.sha256(key.encode()).hexdigest()


@cache
def _folder() -> Path:
    folder = home() / "cache"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if hasattr(os, "getuid") and folder.stat().st_uid != os.getuid():  # under sudo, say: it holds code and secrets
        raise PermissionError(folder)
    return folder


@cache
def _forget_old_entries() -> None:
    marker = _folder() / "swept"
    if not marker.exists() or marker.stat().st_mtime < time.time() - _KEPT_SECONDS / 10:
        marker.touch()
        for entry in os.scandir(_folder()):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.remove(entry)
