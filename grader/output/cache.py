"""Compiled templates and typeset statements, kept between runs. Losing any of it costs only time."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import FileSystemBytecodeCache

DIGEST_SIZE = hashlib.sha256().digest_size


class Cache:
    """Bytes by key, in a folder that only this user can enter. Has the methods that jinja2 asks of a cache client."""

    def get(self, key: str) -> bytes:
        """The value, or nothing if it is absent or damaged."""
        with suppress(OSError, RuntimeError):
            stored = _path(key).read_bytes()
            if stored[:DIGEST_SIZE] == hashlib.sha256(stored[DIGEST_SIZE:]).digest():
                return stored[DIGEST_SIZE:]
        return b""

    def set(self, key: str, value: bytes, timeout: int | None = None) -> None:
        # No lock or rename is needed: a reader that meets half a file finds the wrong digest.
        with suppress(OSError, RuntimeError):
            _path(key).write_bytes(hashlib.sha256(value).digest() + value)


def code_stamp(*paths: Path) -> str:
    """A part of a key that changes whenever one of these source files is installed or edited."""
    return " ".join(f"{stat.st_size}:{stat.st_mtime_ns}" for stat in map(os.stat, paths))


def _path(key: str) -> Path:
    return _folder() / f"eigengrade-{hashlib.sha256(key.encode()).hexdigest()}"


@cache
def _folder() -> Path:
    """jinja2 makes this folder, and raises RuntimeError if it belongs to someone else."""
    return Path(FileSystemBytecodeCache().directory)
