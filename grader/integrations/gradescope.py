"""Grade the one submission in Gradescope's layout."""

from pathlib import Path

import msgspec
from msgspec import Struct

from grader.api import Grader
from grader.course.model import Selection
from grader.errors import UserError
from grader.files import write_file
from grader.marks import finished, has_fault, make_record
from grader.output.export.gradescope import gradescope_results, without_a_mark
from grader.output.terminal.console import Line, print_lines
from grader.record import Record
from grader.submissions.identity import person_key
from grader.submissions.matching.other_work import held_for_other_work
from grader.submissions.students import read_student
from grader.submissions.submission import Work


class _User(Struct):
    """Someone who handed the work in."""

    name: str | None = None


class _Metadata(Struct):
    """What we read of `submission_metadata.json`."""

    users: list[_User] = []


def run_on_gradescope(selection: Selection, root: Path, hidden_visibility: str) -> int:
    """Write `results/results.json`. What is printed is for the staff alone."""
    course, results, metadata = selection.course, root / "results" / "results.json", root / "submission_metadata.json"
    write_file(results, without_a_mark("The autograder stopped early. Please tell your teacher."))
    submission = held_for_other_work(read_student(root / "submission", course), selection)
    if submission.origin and submission.origin.course != course.key:
        reason = f"It was made for another course ({submission.origin.title})."
        write_file(results, without_a_mark(reason))
        raise UserError(reason)
    secrets = [root / "submission", root / "cache", results.parent, metadata]
    with Grader(course.without_markers(), jobs=1, secrets=secrets) as grader:
        tasks = [(each.id, submission.work.get(each.id, Work()).for_checks()) for each in selection.exercises]
        graded = [future.result().decoded() for future in grader.submit_work(tasks)]
    record = finished(make_record(selection, submission, graded))
    write_file(results, gradescope_results(record, hidden_visibility))
    users = msgspec.json.decode(metadata.read_bytes(), type=_Metadata).users
    doubt = record.held if record.is_in_doubt else ""
    print_lines([Line(text) for text in [*record.flags, *_other_names(record, users), doubt]])
    return 3 if any(map(has_fault, graded)) else 0


def _other_names(record: Record, users: list[_User]) -> list[str]:
    own = {person_key(user.name or "") for user in users}
    return [
        f"{exercise.id} is signed {exercise.signed!r}, which is not the name of anyone who handed it in."
        for exercise in record.exercises
        if exercise.signed and person_key(exercise.signed) not in own
    ]
