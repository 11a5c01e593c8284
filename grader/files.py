"""Walk a folder, write a file atomically, and find the folders that come with the package.

The one answer to each, for folders of ours and of the course. Submissions are untrusted, and are read within limits
by `submissions.sources`.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedWriter
from pathlib import Path


def files_under(folder: Path, skip: Iterable[str] = ()) -> Iterator[Path]:
    """Yield a folder's files, without caches, hidden files and the top-level names in `skip`. Links are followed.

    Digests that output folders have stored depend on this order.
    """
    if not folder.is_dir():
        return
    left_out = {"__pycache__", *skip}
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name in left_out:
            continue
        if entry.is_dir():
            yield from files_under(folder / entry.name)
        elif entry.is_file():
            yield folder / entry.name


def course_files(root: Path) -> dict[str, Path]:
    """All the files of a course, by their names within it."""
    paths = [*root.glob("conftest.py"), *files_under(root / "exercises"), *files_under(root / "solutions")]
    return {path.relative_to(root).as_posix(): path for path in paths}


def is_portable(name: str) -> bool:
    """Whether a file's name can stand in YAML and on any system: no control character, backslash or raw byte."""
    return not re.search(r"[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff\\]", name)


def write_file(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_writer(path) as file:
        file.write(content)


@contextmanager
def atomic_writer(path: Path, *, via: Path | None = None, durable: bool = False) -> Iterator[BufferedWriter]:
    """Open a file that takes the place of `path` once the block succeeds. A link there is replaced, not followed.

    A caller that holds a lock may name the temporary file as `via`, so that killed runs don't each leave one behind.
    A `durable` file is whole even after a power failure.
    """
    temporary = via or path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}")
    try:
        try:
            with temporary.open("wb") as file:
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            os.replace(temporary, path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:  # name the file that the user knows
        raise OSError(error.errno, error.strerror, str(path)) from None


def shipped(name: str) -> Path:
    """A folder that the wheel carries inside the package, and a checkout keeps beside it."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name.removeprefix("builtin")
