"""Make the files that take marks back to a learning platform, each of which has a module beside this one.

To add one, write a function from a `MarkedRoster` to `Uploads`, and list it in `WRITERS`. The way in is in
grader/submissions/lms/. A file must hold only what this run has decided: anything else in the teacher's roster is as
old as its download, and would overwrite what has been entered since.
"""

from collections.abc import Callable, Iterable, Sequence

from grader.course.model import Selection
from grader.output.export.canvas import canvas_uploads
from grader.output.export.moodle import moodle_uploads
from grader.output.export.uploads import MarkedRoster, Uploads
from grader.record import Record
from grader.submissions.roster.people import RosterMatch
from grader.submissions.roster.reading import Roster
from grader.submissions.submission import LmsName

WRITERS: dict[LmsName, Callable[[MarkedRoster], Uploads]] = {"moodle": moodle_uploads, "canvas": canvas_uploads}


def assignment_uploads(
    roster: Roster, matching: RosterMatch, records: Sequence[Record], selection: Selection
) -> Uploads:
    """As `gradebook_uploads`, with the titles that the course has."""
    course = selection.course
    assignment = course.assignments.get(selection.assignment)
    title = selection.assignment_title or course.title
    others = [
        label
        for name, each in course.assignments.items()
        if assignment and each is not assignment
        for label in (name, each.title)
    ]
    return gradebook_uploads(roster, matching, records, title, others)


def gradebook_uploads(
    roster: Roster, matching: RosterMatch, records: Sequence[Record], title: str = "", others: Iterable[str] = ()
) -> Uploads:
    """Make the files for the platform that the roster came from. A plain roster gets none.

    `title` is the assignment's, and `others` are the names of the course's other assignments.
    """
    if roster.lms not in WRITERS:
        return Uploads()
    marked = _records_by_line(matching, [record for record in records if not record.is_held])
    return WRITERS[roster.lms](MarkedRoster(roster.table, marked, title, list(others)))


def _records_by_line(matching: RosterMatch, records: Sequence[Record]) -> dict[int, Record]:
    # A submission that matched no row must not reach an absent student's through an equal id.
    owners = {person.id: [person] for person in matching.absent if person.id not in matching.flags}
    owners |= {submission_id: [person] for submission_id, person in matching.people.items()} | matching.teams
    return {line: record for record in records for person in owners.get(record.id, []) for line in person.lines}
