"""What the grader asks of a learning platform."""

from abc import ABC, abstractmethod

from msgspec import Struct

from grader.formats.table import Table
from grader.submissions.roster.people import Person, RosterMatch
from grader.submissions.sources.entries import Entry
from grader.submissions.submission import LmsName, Submission


class StudentFiles(Struct):
    """One student of a download, and their files before these are read."""

    submission: Submission
    entries: list[Entry]
    unwrap: bool = False  # its one entry is the student's own folder or zip


class Download(Struct):
    """A bulk download, split into students."""

    students: list[StudentFiles]
    others: list[Entry]  # the entries that the platform did not name


class Lms(ABC):
    """A learning platform. Only `name` and `split_download` are required; the rest is for rosters."""

    name: LmsName
    names_can_occur_by_chance = False  # a student's own file could be named as the platform's files are
    has_full_names = True  # a download spells names as people do, and not as `popana`
    has_student_numbers = False  # `lms_id` is the student's own number, which a plain roster has too
    id_headings: tuple[str, ...] = ()  # those that mark its roster's header row, if no usual one does

    @abstractmethod
    def split_download(self, entries: list[Entry]) -> Download | None:
        """Split the top level of a download into students. None if it is not this platform's."""

    def for_assignment(self, students: list[StudentFiles], assignment: str) -> list[StudentFiles]:
        """Keep what is for this assignment, if one is named and a download holds several."""
        return students

    def read_roster(self, table: Table) -> list[Person] | None:
        """Read the platform's own list of a class, giving each person an `lms_id`. None if the table is not one."""
        return None

    def match_teams(self, submissions: list[Submission], people: list[Person], matching: RosterMatch) -> set[Person]:
        """Enter teams' submissions in `matching.teams` or `.flags`, and return all who may be their members."""
        return set()

    def could_be(self, submission: Submission, person: Person) -> bool:
        """Tell whether a submission could be the work of the person who has the same `lms_id`."""
        return True

    def annotate(self, submission: Submission, matching: RosterMatch) -> None:  # noqa: B027 (optional)
        """Add to one of the platform's submissions what only the roster tells."""
