"""Gather one student's files from folders and zips, within limits, leaving out what tools put there."""

import re

from msgspec.structs import replace

from grader.course.model import HANDOUT_COURSE
from grader.submissions.sources.entries import MB, Entry, UnreadableFile, student_zip_entries

MAX_FILES = 10_000
MAX_DEPTH = 30
MAX_NESTED_ZIPS = 4
MAX_TOTAL_BYTES = 400 * MB
CHECKPOINTS = ".ipynb_checkpoints"
_OUTPUT_MARK = ".eigengrade-output"

# A dot and a space start no hidden file: Moodle writes `. Sukarno` for someone who has only one name.
_CLUTTER = re.compile(
    r"""
    \.(?![. ]).* | ~\$.* | .*(~|\.pyc|\.swp|\.(egg|dist)-info|:Zone\.Identifier) | \#.*\#
    | __MACOSX | __pycache__ | node_modules | site-packages | Thumbs\.db | desktop\.ini
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_ENVIRONMENT_PARTS = {
    *_ENVIRONMENT_MARKS,
    *("bin", "etc", "include", "lib", "lib64", "man", "share", "Include", "Lib", "Scripts", "CACHEDIR.TAG"),
}
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


class SubmissionTooLarge(Exception):
    """A submission as a whole is too large. The message is a sentence."""


class GatheredFiles:
    """A student's files by path. Files inside a zip have paths such as `work.zip/answer.py`."""

    def __init__(self, entries: list[Entry]) -> None:
        self.found: list[tuple[str, Entry]] = []
        self.unopened: list[str] = []  # a sentence for each archive or folder that could not be looked into
        self.passed_over: list[str] = []  # hidden files and folders, caches and editors' backups
        self.handout_folders: dict[str, Entry] = {}  # each workspace's hidden folder, by the workspace's path
        self._entries_left = MAX_FILES
        self._bytes_left = MAX_TOTAL_BYTES
        self._add(entries, "", 0)

    def read(self, entry: Entry, limit: int) -> bytes:
        """Read a file's content. Its size is checked first, so a refusal costs nothing."""
        if entry.read is None:
            raise UnreadableFile(entry.problem)
        if entry.size > limit:
            raise UnreadableFile(f"is larger than the limit of {limit // MB} MB")
        self._bytes_left -= entry.size
        if self._bytes_left < 0:
            raise SubmissionTooLarge(f"The submission unpacks to more than the limit of {MAX_TOTAL_BYTES // MB} MB.")
        return entry.read()

    def _add(self, entries: list[Entry], prefix: str, zips: int) -> None:
        self._entries_left -= len(entries)
        if self._entries_left < 0:
            raise SubmissionTooLarge(f"The submission has more than the limit of {MAX_FILES:,} files.")
        names = {entry.name for entry in entries}
        is_environment = not names.isdisjoint(_ENVIRONMENT_MARKS) or prefix.endswith("venv/")
        for entry in sorted(entries, key=lambda entry: entry.name):
            if entry.name == HANDOUT_COURSE:
                self.handout_folders[prefix.removesuffix("/")] = entry
            if is_clutter(entry) or (is_environment and entry.name in _ENVIRONMENT_PARTS):
                saved = look_inside(entry)[:100] if entry.name == CHECKPOINTS else []
                self.passed_over += [f"{prefix}{entry.name}/{each.name}" for each in saved] or [prefix + entry.name]
                continue
            try:
                self._add_entry(entry, prefix + entry.name, zips)
            except UnreadableFile as error:
                self.unopened.append(f"{prefix}{entry.name} {error}.")

    def _add_entry(self, entry: Entry, path: str, zips: int) -> None:
        if entry.children:
            if path.count("/") >= MAX_DEPTH:
                raise UnreadableFile(f"lies more than {MAX_DEPTH} folders deep")
            if not is_generated(inside := entry.children()):
                self._add(_uploaded_with(entry, inside), f"{path}/", zips)
        elif is_zip(entry):
            if zips >= MAX_NESTED_ZIPS:
                raise UnreadableFile(f"lies inside {MAX_NESTED_ZIPS} other zips")
            inside = student_zip_entries(self.read(entry, MAX_TOTAL_BYTES))
            self._add(_uploaded_with(entry, inside), f"{path}/", zips + 1)
            if not inside:
                self.found.append((path, Entry(entry.name, problem="is empty")))
        elif is_archive(entry):
            raise UnreadableFile("is not a zip, the only kind of archive that is opened")
        else:
            self.found.append((path, entry))


def opened(entry: Entry) -> list[Entry]:
    """List what a folder or a zip holds; any other file stands for itself."""
    if entry.children:
        return entry.children()
    if entry.read and is_zip(entry) and entry.size <= MAX_TOTAL_BYTES:
        return student_zip_entries(entry.read()) or [entry]
    return [entry]


def look_inside(entry: Entry) -> list[Entry]:
    """List what a folder or a zip holds, or nothing. Why it can't be opened is said when it is read as work."""
    try:
        return [each for each in opened(entry) if each is not entry]
    except UnreadableFile:
        return []


def visible_inside(entry: Entry) -> list[Entry]:
    """List what a folder or a zip holds, without the clutter."""
    return [each for each in look_inside(entry) if not is_clutter(each)]


def is_clutter(entry: Entry) -> bool:
    """Tell whether an entry is a hidden file, a cache or an editor's backup."""
    return _CLUTTER.fullmatch(entry.name) is not None


def is_generated(inside: list[Entry]) -> bool:
    """Tell whether a folder with these entries is a virtual environment, or the output of `grade`."""
    names = {entry.name for entry in inside}
    if _OUTPUT_MARK in names or {"results", "feedback", "grades.csv"} <= names:
        return True
    # Work may lie in an environment too: `python -m venv .` puts it there, and so do some editors.
    if "conda-meta" in names:  # its packages add folders of any name
        return not any(name.endswith((".py", ".ipynb")) for name in names)
    return "pyvenv.cfg" in names and all(entry.name in _ENVIRONMENT_PARTS or is_clutter(entry) for entry in inside)


def is_zip(entry: Entry) -> bool:
    """Tell whether an entry is a readable file that is named as a zip."""
    return entry.read is not None and entry.name.lower().endswith(".zip")


def is_archive(entry: Entry) -> bool:
    """Tell whether an entry is named as a zip, or as another archive, which is never opened."""
    return entry.children is None and entry.name.lower().endswith((".zip", *_OTHER_ARCHIVES))


def is_container(entry: Entry) -> bool:
    """Tell whether an entry could be a student's folder or archive. A link counts, so that its mark is held."""
    return bool(entry.children) or is_archive(entry) or (entry.is_link and "." not in entry.name)


def _uploaded_with(container: Entry, inside: list[Entry]) -> list[Entry]:
    return [replace(entry, upload=container.upload) for entry in inside] if container.upload else inside
