"""What an output folder remembers of markers' work."""

from typing import NamedTuple

from msgspec import Struct

from grader.batch.known_file import KnownFile
from grader.digests import digest


class Slot(NamedTuple):
    """A student's place for one answer."""

    student: str
    exercise: str
    check_id: str


class Seen(Struct, frozen=True, array_like=True):
    """The answer that a marker saw in a slot, and the rubric's total at that time."""

    slot: Slot
    digest: str  # empty for a row that doesn't say, until the folder's first run has read the work
    out_of: float


class Entry(Struct, frozen=True, omit_defaults=True):
    """What markers have written about one answer. It is kept when the answer changes, which may change back."""

    seen: Seen
    score: float | None = None  # None if there is only text so far, or the mark was taken back
    comment: str = ""
    note: str = ""  # private, so it never enters a record
    source: str = ""  # the file that the score came from


class Cells(Struct, frozen=True, array_like=True):
    """Enough of a row's score, comment and note to tell later which of them a marker has changed."""

    score: str = ""
    comment: str = ""
    note: str = ""


class ReadRow(Struct, frozen=True, array_like=True):
    """A filled row as it was last read, and the answer that it was taken to mean."""

    cells: Cells
    seen: Seen


class ReadFile(KnownFile):
    """A file of marks as it was last read. Only what has changed in it since then is taken again."""

    content: str  # a digest
    rows: dict[str, ReadRow]


class MarkersMemory(Struct, omit_defaults=True):
    """The marks that were taken, the sheets as we wrote them, and the files that were read."""

    entries: list[Entry] = []
    listed: list[Seen] = []  # the rows of the last run's sheets
    sheets: dict[str, str] = {}  # by name: a digest of each as we wrote it
    files: list[ReadFile] = []


def text_stamp(text: str) -> str:
    """Digest a comment or note, however a spreadsheet spaces it. No text gives no stamp."""
    words = text.split()
    return digest(words)[:8] if words else ""
