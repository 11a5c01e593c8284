"""The files of a student's editor: as they begin, and as an attempt or an upload fills them."""

import re

from grader.course.model import Exercise
from grader.formats.packages import module_path
from grader.formats.written import loose_text, read_sheet, sheet_text
from grader.site.coursework.intake import Intake
from grader.site.store.models import Person
from grader.submissions.submission import Work
from grader.workspace.place import STATEMENTS

Texts = dict[str, str]  # by file name

# On the site the statement stands beside the code.
_WHERE_THE_STATEMENT_IS = re.compile(rf"(?<=\.) [A-Z][\w ]* {re.escape(STATEMENTS)}\.")


def file_names(exercise: Exercise) -> list[str]:
    """The files that an exercise asks for, with or without a stub. Those of a package are not among them.

    A notebook has none, since it is written in Jupyter and uploaded.
    """
    if exercise.notebook:
        return []
    package = files.shown_names() if (files := exercise.package_files()) else []
    names = [*exercise.file_names(), *(path.name for path in exercise.reference().values())]
    return [name for name in dict.fromkeys(names) if name not in package]


def blank_files(intake: Intake, exercise: Exercise, person: Person) -> Texts:
    """What the editor has before any work."""
    starting = intake.starting_files(exercise, person)
    if exercise.questions:  # the page shows each prompt above its field
        starting[f"{exercise.id}.md"] = sheet_text(exercise.sheet(), {})
    own = {name: _WHERE_THE_STATEMENT_IS.sub("", starting.get(name, "")) for name in file_names(exercise)}
    return intake.package_files(exercise) | own


def files_of_work(exercise: Exercise, work: Work) -> Texts:
    """Give the files of some work the names that they have in the editor. Of a notebook, that keeps the code."""
    if exercise.notebook:
        return {}
    files = {exercise.file_name(key): source.text for key, source in (work.files | work.others).items()}
    beside = package.prefix if (package := exercise.package_files()) else ""
    for module, source in work.helpers.items():
        files.setdefault(beside + module_path(module, source), source.text)
    return files


def files_of_upload(exercise: Exercise, work: Work) -> Texts:
    """As `files_of_work`, with written answers under the plain headings that the page's fields need."""
    files, name = files_of_work(exercise, work), f"{exercise.id}.md"
    if exercise.questions and name in files:
        reading = read_sheet(files[name], sheet := exercise.sheet())
        if not loose_text(reading, sheet, is_own_file=True):  # or the student must first say where that belongs
            files[name] = sheet_text(sheet, reading.answers)
    return files
