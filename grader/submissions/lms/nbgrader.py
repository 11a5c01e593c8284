"""Read nbgrader's `submitted/`: a folder for each student, and in it one for each assignment, with its time."""

from datetime import datetime

from grader.formats.dates import nbgrader_time
from grader.submissions.lms.base import Download, Lms, StudentFiles
from grader.submissions.sources.entries import Entry, UnreadableFile
from grader.submissions.sources.files import visible_inside
from grader.submissions.submission import Submission
from grader.text import decode

_TIMESTAMP = "timestamp.txt"
_LONGEST_TIMESTAMP = 200  # bytes
_SAMPLE = 20  # students, by whose folders a class is recognised


class Nbgrader(Lms):
    """nbgrader, whose folders are named by the students' ids."""

    name = "nbgrader"
    has_full_names = False
    has_student_numbers = True

    def split_download(self, entries: list[Entry]) -> Download | None:
        folders = sorted((each for each in entries if each.children), key=lambda each: each.name)
        sample = [inside for each in folders[:_SAMPLE] if (inside := visible_inside(each))]
        # Most must have the layout, or one student of a plain class could set their own time.
        laid_out = [inside for inside in sample if all(each.children for each in inside)]
        if 2 * len(laid_out) <= len(sample) or not any(_timestamp(each) for inside in laid_out for each in inside):
            return None
        students = [
            StudentFiles(Submission(each.name, each.name, lms=self.name, lms_id=each.name), visible_inside(each))
            for each in folders
        ]
        return Download(students, [each for each in entries if not each.children])

    def for_assignment(self, students: list[StudentFiles], assignment: str) -> list[StudentFiles]:
        own = [each for each in students if each.submission.lms == self.name]
        is_known = any(entry.name == assignment for each in own for entry in each.entries)
        for student in own:
            entries = [each for each in student.entries if not (is_known and each.children) or each.name == assignment]
            folders = [each for each in entries if each.children]
            student.submission.handed_in = _time(folders[0]) if len(folders) == 1 else None
            student.entries = [_without_timestamp(each) if each.children else each for each in entries]
        return [each for each in students if each.entries or each.submission.lms != self.name]


def _timestamp(folder: Entry) -> Entry | None:
    return next((each for each in visible_inside(folder) if each.name == _TIMESTAMP), None)


def _time(folder: Entry) -> datetime | None:
    stamp = _timestamp(folder)
    if not (stamp and stamp.read and stamp.size <= _LONGEST_TIMESTAMP):
        return None
    try:
        return nbgrader_time(decode(stamp.read()))
    except UnreadableFile:
        return None


def _without_timestamp(folder: Entry) -> Entry:
    children = folder.children
    assert children
    return Entry(folder.name, children=lambda: [each for each in children() if each.name != _TIMESTAMP])
