"""A folder with one entry per student as a list of submissions."""

from pathlib import Path

from grader.course.model import Course
from grader.intake.students import read_student
from grader.intake.submission import Submission


def read_class(path: Path, course: Course) -> list[Submission]:
    """Read every student under `path`, sorted by id."""
    if (alone := read_student(path, course)).work:
        return [alone]
    return [read_student(folder, course) for folder in sorted(path.iterdir()) if folder.is_dir()]
