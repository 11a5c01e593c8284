"""Put the marks of work that was handed in on the site into an LMS's worksheet or gradebook."""

from collections.abc import Sequence
from pathlib import Path

from grader.course.model import Selection
from grader.errors import UserError
from grader.output.export.gradebook import WRITERS, assignment_uploads
from grader.output.export.uploads import Uploads
from grader.record import Record
from grader.site.coursework.people import students
from grader.site.store.models import Person
from grader.submissions.identity import same_address, surviving_words
from grader.submissions.names import distinct_ids
from grader.submissions.roster.reading import match_roster, read_roster
from grader.submissions.submission import Submission
from grader.text import listing


def students_by_id() -> dict[str, Person]:
    """The class, under the ids that exports give it."""
    people = sorted(students(), key=lambda person: person.key)  # databases differ in how they sort
    return dict(zip(distinct_ids(person.key for person in people), people, strict=True))


def filled_in(path: Path, selection: Selection, records: Sequence[Record]) -> Uploads:
    """Make the files to upload from a roster. A held mark, or one with no sure row, is left out."""
    roster = read_roster(path)
    if roster.lms not in WRITERS:
        raise UserError(f"{path} is neither Moodle's grading worksheet nor Canvas's gradebook, so it can't take marks.")
    # Those without work are matched too, so that a namesake's row is not taken for theirs.
    everyone = {id: Submission(id, person.name, email=person.email) for id, person in students_by_id().items()}
    matching = match_roster(roster, list(everyone.values()))
    for id, row in list(matching.people.items()):
        has_the_email = same_address(row.email, everyone[id].email)
        if row.name and not has_the_email and surviving_words(row.name).isdisjoint(surviving_words(everyone[id].name)):
            matching.flags[id] = f"Only the id fits line {row.lines[0]}, which is {row.name}'s."
            del matching.people[id]
    uploads = assignment_uploads(roster, matching, records, selection)
    filled = sum(not record.is_held and record.id in matching.people for record in records)
    uploads.advice.insert(0, f"{filled:,} of the roster's {len(roster.people):,} students get a mark.")
    if held := [record.name for record in records if record.is_held]:
        uploads.advice.append(f"Held or not marked yet, so the LMS keeps any earlier mark of {listing(held)}.")
    uploads.advice += [
        f"The mark of {record.name} is in no file, so enter it by hand. {matching.flags[record.id]}"
        for record in records
        if record.id in matching.flags
    ]
    return uploads
