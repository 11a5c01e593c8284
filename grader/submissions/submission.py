"""The types that hold what a student handed in. They are plain data, so that they can travel to any worker."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.causes import Cause
from grader.record import Picture, Source

ORIGIN_FILE = "eigengrade.json"
OR_OVERRIDE = ", or set an override."  # ends the advice on a hold; the site leaves it out, since it asks the student
KEEP_ONE = f"Remove what is not meant{OR_OVERRIDE}"

LmsName = Literal["", "moodle", "canvas", "gradescope", "nbgrader"]  # empty: from no platform


class OriginFile(Struct, frozen=True):
    """The content of `eigengrade.json`, which a handout carries and `pack` passes on."""

    course: str  # the course's public key
    title: str = ""
    assignment: str = ""
    exercises: tuple[str, ...] = ()


class Work(Struct):
    """One student's files for one exercise. An untouched stub is left out.

    A package's files are among `files` too, under their paths in it, such as `shop/cart.py`.
    """

    files: dict[str, Source] = {}  # by suffix: .py (a notebook's code too), .yaml, .proof, .md, .csv
    helpers: dict[str, Source] = {}  # the student's own modules that the code imports, by dotted module name
    notes: list[str] = []  # which of two files was graded, and the like
    held: str = ""  # why a zero here would be in doubt
    held_unless_full: str = ""  # why any lost point would be in doubt
    rivals: list["Work"] = []  # the same work, each with one file replaced by another that could be meant
    rivalry: str = ""  # of a rival: names the replaced file and its own
    is_earlier: bool = False  # of a rival: it seems an earlier state, so it matters only where it does better
    pictures: list[Picture] = []  # for the marker of written answers
    written_in: list[str] = []  # the files that those answers and pictures came from
    held_for_writing: bool = False  # `held` is about a written answer alone
    others: dict[str, Source] = {}  # the package's files to which this exercise's checks don't lead, by path

    def for_checks(self) -> "Work":
        """The work without any doubt about its written answers, for a platform on which those are marked apart."""
        rivals = [each for each in self.rivals if each.files.get(".md") == self.files.get(".md")]
        return replace(self, rivals=rivals, held="" if self.held_for_writing else self.held)


class Submission(Struct):
    """One student's entry in a class."""

    id: str  # unique in the class whatever the case, stable across runs, and safe as a file name
    name: str
    work: dict[str, Work] = {}  # by exercise id
    email: str = ""
    notes: list[str] = []  # for the student and the teacher
    flags: list[str] = []  # for the teacher alone
    held: str = ""  # why none of it can be marked
    strangers: list[str] = []  # two of its files that answer one exercise and seem to be different students'
    origin: OriginFile | None = None
    lms: LmsName = ""
    lms_id: str = ""
    lms_folder: str = ""  # Moodle's folder name, which its feedback zip needs
    handed_in: datetime | None = None  # only ever from the LMS's own record
    marked_late: bool = False  # the LMS says late, but not by how much
    causes: dict[str, Cause] = {}  # of `held` and of each flag, by its sentence; version 0.1.0 stored none

    def hold(self, cause: Cause, reason: str) -> None:
        """Hold the whole mark, unless it is held already."""
        self.held = self.held or reason
        self.causes = self.causes | {reason: cause}

    def flag(self, cause: Cause, message: str) -> None:
        """Tell the teacher something, unless an earlier run has."""
        if message not in self.flags:
            self.flags = [*self.flags, message]
        self.causes = self.causes | {message: cause}
