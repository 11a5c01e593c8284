"""Show folders, zips and commits as one kind of tree. Nothing is unpacked to disk, and no link is followed."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct
from msgspec.structs import replace

MB = 1_000_000
MAX_ZIP_INDEX = 16 * MB  # a student's zip: some 100,000 names, so that a forgotten virtual environment fits
LINK = "is a link, and links are not followed"
_ICLOUD = re.compile(r"\.(?P<name>.+)\.icloud", re.DOTALL)
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError)


class UnreadableFile(Exception):
    """A file can't be used. The message continues a sentence that starts with the file's name."""


class Entry(Struct, frozen=True):
    """A file (it has `read`), a folder (it has `children`), or something refused (it has a `problem`)."""

    name: str
    size: int = 0
    read: Callable[[], bytes] | None = None
    children: Callable[[], list["Entry"]] | None = None
    problem: str = ""  # continues a sentence that starts with the name
    is_link: bool = False
    upload: int = 0  # the platform's number for the file; later uploads have higher ones


def disk_entry(path: Path) -> Entry:
    """Make the entry of a path that the user named. Only this one link is followed."""
    path = path.resolve()
    return _disk_entry(path.name, str(path), path.stat())


def zip_entries(stream: IO[bytes]) -> list[Entry]:
    """List the top level of a zip. Its files can be read while the stream is open."""
    try:
        archive = zipfile.ZipFile(stream)
    except _ZIP_ERRORS:
        raise UnreadableFile("is damaged, or is not a zip") from None
    return tree(_zip_member(archive, member) for member in archive.infolist())


def student_zip_entries(data: bytes) -> list[Entry]:
    """List the top level of a student's zip, refusing one whose index lists too many files."""
    stream = _GuardedStream(data)
    entries = zip_entries(stream)
    stream.is_guarded = False
    return entries


def tree(files: Iterable[Entry]) -> list[Entry]:
    """Arrange entries whose names are whole paths into folders, one level at a time."""
    entries = []
    folders: dict[str, list[Entry]] = defaultdict(list)
    for file in files:
        first, slash, rest = file.name.lstrip("/").partition("/")
        if first == "..":
            entries.append(Entry(file.name, problem="points outside the archive"))
        elif slash:
            folders[first].append(replace(file, name=rest))
        elif first:
            entries.append(replace(file, name=first))
    return _with_placeholders(entries) + [
        Entry(name, children=partial(tree, inside)) for name, inside in folders.items()
    ]


def clean_name(raw: bytes, legacy: str = "cp1252") -> str:
    """Decode a file's name, composing the accents that macOS stores apart. Most tools write UTF-8, flagged or not."""
    try:
        return unicodedata.normalize("NFC", raw.decode())
    except UnicodeDecodeError:
        return raw.decode(legacy, errors="replace")


def _with_placeholders(entries: list[Entry]) -> list[Entry]:
    """Let `.answer.py.icloud` stand for `answer.py`, which can't be read, unless that file is there too."""
    names = {entry.name for entry in entries}
    problem = "is only iCloud's placeholder for that file, which was never downloaded"
    return [
        Entry(found["name"], problem=problem)
        if (found := _ICLOUD.fullmatch(each.name)) and found["name"] not in names
        else each
        for each in entries
    ]


class _GuardedStream(io.BytesIO):
    """Refuses a large index, which `zipfile` reads in one call before it builds an object for each name."""

    is_guarded = True

    def read(self, size: int | None = -1, /) -> bytes:
        if self.is_guarded and size and size > MAX_ZIP_INDEX:
            raise UnreadableFile("lists too many files")
        return super().read(size)


def _disk_entry(name: str, path: str, status: os.stat_result) -> Entry:
    if not name.isascii():
        name = clean_name(os.fsencode(name))
    is_junction = getattr(status, "st_reparse_tag", 0) == getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", None)
    if stat.S_ISLNK(status.st_mode) or is_junction:
        return Entry(name, problem=LINK, is_link=True)
    if stat.S_ISDIR(status.st_mode):
        return Entry(name, children=partial(_list_folder, path))
    if stat.S_ISREG(status.st_mode):
        return Entry(name, status.st_size, read=partial(_read_file, path))
    return Entry(name, problem="is not an ordinary file")


def _list_folder(path: str) -> list[Entry]:
    entries = []
    try:
        with os.scandir(path) as found:
            for each in found:
                try:
                    entries.append(_disk_entry(each.name, each.path, each.stat(follow_symlinks=False)))
                except FileNotFoundError:
                    continue  # an editor's temporary file, gone while we looked
    except OSError as error:
        raise UnreadableFile(f"can't be opened ({error.strerror})") from None
    return _with_placeholders(entries)


def _read_file(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise UnreadableFile(f"can't be opened ({error.strerror})") from None


def _zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Entry:
    name = member.filename
    if not name.isascii():
        name = clean_name(name.encode("utf-8" if member.flag_bits & _UTF8_FLAG else "cp437", "replace"), "cp437")
    name = "/".join(part for part in name.replace("\\", "/").split("/") if part != ".")
    if stat.S_ISLNK(member.external_attr >> 16):
        return Entry(name, problem=LINK, is_link=True)
    return Entry(name, member.file_size, read=partial(_read_member, archive, member))


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableFile("is protected by a password")
    # Only for these two methods does `zipfile` stop inflating at the size that was asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableFile("is compressed by an unusual method")
    if member.compress_size > 2 * member.file_size + 1000:
        raise UnreadableFile("is damaged in its archive")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _ZIP_ERRORS:
        raise UnreadableFile("is damaged in its archive") from None
