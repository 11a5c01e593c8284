"""What an output folder remembers of its last finished run."""

from pathlib import Path

import msgspec
from msgspec import Raw, Struct, field

from grader.classroom.changes import Marks
from grader.errors import UserError
from grader.intake.submission import Submission

MEMORY_FILE = "last-run.json"


class TeachersFile(Struct):
    """A roster or overrides: where the file was, and a copy in case it is gone."""

    path: str
    text: str


class Memory(Struct):
    """Empty for a new folder."""

    course_key: str = ""
    course_root: str = ""
    assignment: str = ""
    exercises: list[str] = []
    path: str = ""  # of the class
    submissions: dict[str, Raw] = {}  # decoded only if a later run lacks the student
    files: dict[str, TeachersFile] = {}  # by option: roster, overrides
    overridden_work: dict[str, str] = {}
    marks: Marks = field(default_factory=Marks)
    moved: list[str] = []  # by the last run that moved any

    def submission(self, student: str) -> Submission:
        return msgspec.json.decode(self.submissions[student], type=Submission)


def teachers_files(given: dict[str, Path | None], memory: Memory) -> dict[str, TeachersFile]:
    """Each file that an option names, else the remembered one: as it is now or, if it is gone, as it was."""
    files = dict(memory.files)
    for option, path in given.items():
        if path is None and option in files and Path(files[option].path).is_file():
            path = Path(files[option].path)
        if path is not None:
            from grader.intake.table import read_text

            files[option] = TeachersFile(str(path.resolve()), read_text(path))
    return files


def read_memory(folder: Path) -> Memory:
    path = folder / MEMORY_FILE
    try:
        return msgspec.json.decode(path.read_bytes(), type=Memory)
    except FileNotFoundError:
        return Memory()
    except msgspec.DecodeError:
        raise UserError(
            f"{path} is damaged. Delete it and grade again, giving --overrides and --roster if you used them."
        ) from None


def stored(submissions: list[Submission]) -> dict[str, Raw]:
    return {each.id: Raw(msgspec.json.encode(each)) for each in submissions}
