"""Paths that cross: those of the course's public files, and those that student code returns.

The judge follows a returned path only to where the code could have gone itself.
"""

import errno
import os
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

_Native: type[Path] = type(Path())


class GivenFiles:
    """The course's files of which a child has copies. It can't read the originals, where a check finds them."""

    def __init__(self, folders: Iterable[str], names: Collection[str]) -> None:
        self._folders = tuple(folders) if names else ()
        self._names = names

    def __bool__(self) -> bool:
        """Whether there are any."""
        return bool(self._folders)

    def for_the_child(self, value: Any, scratch: Callable[[], str]) -> Any:
        """The path of the child's copy, if the value names such a file or a folder of them; else the value."""
        if type(value) not in (str, _Native) or not str(value).startswith(self._folders):
            return value
        for folder in self._folders:
            name = os.path.relpath(value, folder).replace(os.sep, "/")
            if name == "." or any(f"{each}/".startswith(f"{name}/") for each in self._names):
                last_slash = os.sep if str(value).endswith(os.sep) else ""
                return type(value)(os.path.normpath(os.path.join(scratch(), name)) + last_slash)
        return value


def lies_in(folder: str, real_path: str) -> bool:
    """Whether a path without links is this folder, or inside it."""
    return (real_path + os.sep).startswith(os.path.realpath(folder) + os.sep)


def folder_within(scratch: str) -> str:
    """The judge's working folder if it lies in the child's, or else ""."""
    with suppress(OSError):
        if lies_in(scratch, here := os.getcwd()):
            return here
    return ""


@lru_cache(maxsize=16)
def path_class(scratch: str) -> type[Path]:
    """The class of the paths that come from a child with this folder. The paths made from one have it too."""

    def within_scratch(self: Path) -> str:
        place = os.path.normpath(os.path.join(folder_within(scratch) or scratch, str(self)))
        if not lies_in(scratch, os.path.realpath(place)):
            raise PermissionError(errno.EACCES, "A path from student code must lie in its folder", str(self))
        return place

    return type(_Native.__name__, (_Native,), {"__fspath__": within_scratch, "__module__": "pathlib", "__slots__": ()})
