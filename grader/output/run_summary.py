"""What a run of `grade` has to tell the teacher, as data. `terminal/run_view.py` puts it into words."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.analysis.concerns import Concern
from grader.course.model import Selection
from grader.record import Record
from grader.text import listing


class SkippedEntries(Struct, frozen=True):
    """Entries in the class's folder that were not read as students."""

    names: list[str]


class InferredSelection(Struct, frozen=True):
    """The exercises that are graded when no option names any, and where that choice came from."""

    selection: Selection
    source: Literal["last run", "handout"]


class ReplacedResults(Struct, frozen=True):
    """`--replace` is dropping all that the output folder remembered."""

    out: Path


class RememberedFile(Struct, frozen=True):
    """The last run's roster or overrides are used again: the file itself or, if it is gone, its copy."""

    option: str
    path: Path
    is_gone: bool


class UnclaimedExtensions(Struct, frozen=True):
    """Extensions in course.yaml that fit no submission."""

    students: list[str]


# A notice is given at once, while the run is planned: it may explain a refusal that follows, or call for Ctrl-C.
Notice = SkippedEntries | InferredSelection | ReplacedResults | RememberedFile | UnclaimedExtensions
Notify = Callable[[Notice], None]


# Why a marker's row has not done what they may expect.
Surprise = Literal["answer changed", "total changed", "not listed", "superseded", "replaced", "cleared"]


class MarksRead(Struct, frozen=True):
    """What came of the markers' files."""

    taken: dict[Path, int] = {}  # how many scores were new in each
    surprises: dict[Surprise, list[str]] = {}  # with the student, exercise and question of each row
    workbooks: list[str] = []  # beside the sheets in the output folder, and not read


class RunSummary(Struct, frozen=True, kw_only=True):
    """The outcome of a finished run. Students are given by id unless a comment says otherwise."""

    out: Path
    records: list[Record]  # by id, without their figures
    is_regrade: bool
    reused: int  # students whose results all came from earlier runs
    moved: list[str]  # a sentence for each mark that this run changed, as the folder stores them
    kept: list[str]  # whose work was taken from the last run
    absent: list[str]  # by name: on the roster, and handed in nothing
    concerns: list[Concern]
    marks_read: MarksRead
    undated_changes: list[str]  # whose work changed while its time of handing in did not
    revealed: list[str]
    faulted: list[str]  # whose marks a fault of the grader holds
    set_aside: dict[str, str]  # files that the teacher had edited, and their new names in `out`
    uploads: list[str]  # files in `out` that are ready for the LMS, in the order in which it needs them
    upload_advice: list[str]  # what the exporters say about those
    feedback_to_send: list[str]  # pages in `out` that Moodle can't take


def describe_kept(kept: list[str]) -> list[str]:
    """Say whose work was taken from the last run, if anyone's was. The terminal and the class report both show it."""
    return [f"Kept from the last run, with the work as it was then: {listing(kept)}."] if kept else []


def describe_students(run: RunSummary) -> Iterator[str]:
    """Say who handed in nothing, and whose time of handing in looks stale. An upload's page on the site does too."""
    if run.absent:
        yield f"Handed in nothing: {listing(run.absent)}."
    if run.undated_changes:
        yield (
            f"New work, but the old time of handing in: {listing(run.undated_changes)}. "
            "Is the worksheet as new as the download?"
        )


def describe_uploads(run: RunSummary) -> Iterator[str]:
    """Say what the teacher needs to know about the files for the LMS."""
    yield from run.upload_advice
    if run.feedback_to_send:
        yield f"Moodle takes no feedback file for the default group. Send it {listing(run.feedback_to_send)}."
