"""One student's folder or zip as a submission."""

from pathlib import Path

from grader.course.model import Course
from grader.intake.submission import Submission, Work
from grader.record import Source
from grader.text import decode


def read_student(path: Path, course: Course) -> Submission:
    """Read the files named after the course's exercises."""
    work = {}
    for exercise in course.exercises.values():
        files = {}
        for suffix, stub in exercise.stubs().items():
            if (file := path / stub.name).is_file() and (data := file.read_bytes()) != stub.read_bytes():
                files[suffix] = Source(stub.name, decode(data))
        if files:
            work[exercise.id] = Work(files)
    name = path.resolve().name
    return Submission(name, name, work)
