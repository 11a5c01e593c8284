"""Write the zip to hand in."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from grader.course.model import Exercise, Selection
from grader.errors import UserError
from grader.files import write_file
from grader.formats.packages import is_package_path
from grader.formats.python_source import scan
from grader.formats.stubs import is_unwritten
from grader.formats.variables import variables
from grader.formats.written import written_answers
from grader.submissions.students import read_student, read_workspace
from grader.submissions.submission import OR_OVERRIDE, ORIGIN_FILE, Submission, Work
from grader.text import decode
from grader.workspace.place import origin_file
from grader.workspace.trees import Tree, zipped


class Packed(NamedTuple):
    """A workspace's answers, and their zip."""

    files: Tree
    archive: bytes
    submission: Submission  # as `check` reads the workspace
    warnings: list[str]


def pack(selection: Selection, folder: Path, archive: Path) -> tuple[list[str], list[str]]:
    """Write the zip. Return the names of its files, and warnings."""
    if archive.suffix.lower() != ".zip":
        raise UserError(f"{archive} must end in .zip.")
    packed = pack_answers(selection, folder, archive)
    write_file(archive, packed.archive)
    return list(packed.files), packed.warnings


def pack_answers(selection: Selection, folder: Path, archive: Path | None = None) -> Packed:
    """Zip the files that `check` reads and their rivals, as they are. `archive` is an earlier zip to pass over."""
    submission = read_workspace(folder, selection.course, archive)
    if submission.held:
        raise UserError(submission.held)
    files = _answer_files(selection, submission, folder)
    if not files:
        raise UserError(" ".join(["There is nothing to hand in: no answer has been written yet.", *submission.notes]))
    content = zipped({ORIGIN_FILE: origin_file(selection)} | files)
    packed = _read_back(selection, content)
    _refuse_if_read_differently(selection, submission, packed)
    return Packed(files, content, submission, _warnings(selection, submission, packed))


def _answer_files(selection: Selection, submission: Submission, folder: Path) -> Tree:
    files = {}
    for exercise in selection.exercises:
        work = submission.work.get(exercise.id, Work())
        versions = [work, *(each for each in work.rivals if not each.is_earlier)]
        paths = [source.file for each in versions for source in (each.files | each.helpers | each.others).values()]
        for path in map(Path, [*paths, *work.written_in]):
            # A source may lie inside a zip, which then goes along whole.
            for name in (path, *path.parents):
                if (folder / name).is_file():
                    files[name.as_posix()] = (folder / name).read_bytes()
    return files


def _read_back(selection: Selection, content: bytes) -> Submission:
    with tempfile.TemporaryDirectory() as scratch:
        write_file(Path(scratch, "packed.zip"), content)
        return read_student(Path(scratch, "packed.zip"), selection.course)


def _refuse_if_read_differently(selection: Selection, submission: Submission, packed: Submission) -> None:
    for exercise in selection.exercises:
        if _texts(packed, exercise.id) != _texts(submission, exercise.id):
            raise UserError(
                f"Nothing was packed: from the zip, {exercise.id} would not be read as `check` reads it. "
                f"Keep that answer only in the files named {exercise.id}, and try again."
            )


def _texts(submission: Submission, exercise_id: str) -> dict[str, str]:
    work = submission.work.get(exercise_id, Work())
    return {key: source.text for key, source in (work.files | work.helpers).items()}


def _warnings(selection: Selection, submission: Submission, packed: Submission) -> list[str]:
    warnings, missing = list(submission.notes), []
    for exercise in selection.exercises:
        work = submission.work.get(exercise.id, Work())
        wanted = exercise.stubs()
        asked = [*wanted, ".md"] if exercise.has_sheet else wanted
        missing += [exercise.file_name(suffix) for suffix in dict.fromkeys(asked) if suffix not in work.files]
        if (package := exercise.package_files()) and not any(map(is_package_path, work.files)):
            missing += [f"{name} for {exercise.id}" for name in package.shown_names()[:1]]
        if ".md" in work.files or (exercise.notebook and work.files):
            warnings += _unanswered(exercise, work.files[".md"].text if ".md" in work.files else "")
        for key, stub in (wanted | (package.stubs() if package else {})).items():
            if stub.suffix == ".py" and key in work.files and (names := _unwritten(stub, work.files[key].text)):
                warnings.append(f"{work.files[key].file} has no code yet for {', '.join(names)}.")
        warnings += work.notes
        as_packed = packed.work.get(exercise.id, Work())
        if work.held_for_writing and not as_packed.held:
            warnings.append(f"The zip lacks a file that may matter. {work.held.removesuffix(OR_OVERRIDE)}.")
        if as_packed.held:
            warnings.append(f"As it is, your mark will be held. {as_packed.held}")
        elif any(not each.is_earlier for each in as_packed.rivals):
            warnings.append("To be sure of your mark, remove what is not meant and pack again.")
    if missing:
        warnings.append(f"No answer yet in {', '.join(missing)}.")
    return list(dict.fromkeys(warnings))


def _unanswered(exercise: Exercise, text: str) -> list[str]:
    answers = written_answers(text, exercise.sheet())
    names = [name for name in exercise.questions if name not in answers or answers[name].is_misplaced]
    if exercise.notebook:
        return [f"{exercise.file_name('.py')} has no answer yet to the question `{name}`." for name in names]
    return [f"{exercise.id}.md has no answer yet under `## {name}`." for name in names]


def _unwritten(stub: Path, text: str) -> list[str]:
    """The stub's empty functions that are gone or still unwritten, and its variables that are still blank."""
    code = scan(text)
    wanted = {each.name: each for each in scan(decode(stub.read_bytes())).definitions if each.is_empty}
    defined = [each for each in code.definitions if each.name in wanted]
    written = {each.name for each in defined if not is_unwritten(each, [wanted[each.name]])}
    written |= code.assigned | code.imported
    if "*" in code.imported:  # it may bring any function that is not defined here
        written |= wanted.keys() - {each.name for each in defined}
    used = {name for each in code.definitions for name in scan(each.text).mentioned}  # such as a given default
    blank = (variables(decode(stub.read_bytes())).blank & variables(text).blank) - code.imported - used
    return [*(name for name in wanted if name not in written), *sorted(blank)]
