"""Finished results, appended to one file as they come, so that any later run can take up from there."""

import zlib
from collections.abc import Collection
from pathlib import Path
from typing import Self

from grader.files import atomic_writer


class ResultCache:
    """Results by key, in a file of lines `key checksum JSON`. A line that a kill or a full disk tore is skipped."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = open(path, "a+b")  # noqa: SIM115 (closed in __exit__)
        self._places: dict[str, tuple[int, int]] = {}
        self._lines = 0
        self._end = 0
        self._file.seek(0)
        for line in self._file:
            if line.endswith(b"\n"):
                self._index(line)
            else:
                self._file.truncate(self._end)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._places)

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def __getitem__(self, key: str) -> bytes:
        start, size = self._places[key]
        self._file.seek(start)
        return self._file.read(size)

    def add(self, key: str, content: bytes) -> None:
        """Append a result, and flush it so that it survives a kill."""
        line = _line(key, content)
        self._file.write(line)
        self._file.flush()
        self._index(line)

    def close_keeping(self, keys: Collection[str]) -> None:
        """Close the file, and drop every result but these."""
        kept = [key for key in keys if key in self._places]
        if len(kept) < self._lines:
            with atomic_writer(self._path, via=self._path.with_suffix(".new")) as file:
                file.writelines(_line(key, self[key]) for key in kept)
                self._file.close()  # Windows can't replace an open file
        self._file.close()

    def _index(self, line: bytes) -> None:
        key, _, rest = line.partition(b" ")
        checksum, _, content = rest[:-1].partition(b" ")
        self._end += len(line)
        self._lines += 1
        if checksum == _checksum(key, content):
            self._places[key.decode()] = (self._end - len(content) - 1, len(content))


def _line(key: str, content: bytes) -> bytes:
    return b"%s %s %s\n" % (key.encode(), _checksum(key.encode(), content), content)


def _checksum(key: bytes, content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(content, zlib.crc32(key))
