"""Put together a student's workspace."""

from pathlib import Path

import msgspec

from grader.batch.output_folder import PRIVATE
from grader.course.loading import COURSE_FILE, select
from grader.course.model import BASELINE, HANDOUT_COURSE, Course, Selection
from grader.errors import UserError
from grader.files import shipped
from grader.submissions.matching.handout_files import PROOF_GUIDE
from grader.submissions.submission import ORIGIN_FILE, OriginFile
from grader.workspace.baselines import public_baselines
from grader.workspace.kit import LAUNCHER, PYTHON, kit
from grader.workspace.place import STATEMENTS, origin_file
from grader.workspace.public import public_course
from grader.workspace.stubs import data_files, package_stub_files, stub_files
from grader.workspace.trees import Tree, template, under
from grader.workspace.trial import check_the_references
from grader.workspace.updating import Changes, update
from grader.workspace.workbook import workbook


def write_handout(selection: Selection, folder: Path) -> tuple[Selection, Changes]:
    """Write a new workspace, or bring an old one up to date. Returns the exercises that it now has."""
    from grader.output.html.pages import Pages

    _refuse_wrong_place(selection.course, folder)
    selection = _as_before(selection, folder)
    title = _title(selection)
    for_students = {
        "README.md": template("README.md.j2", title=title, exercises=selection.exercises),
        STATEMENTS: Pages(selection).statements_page(),
        "workbook.ipynb": workbook(selection, title),
        f"{HANDOUT_COURSE}/magics.py": template("magics.py.j2"),
        ORIGIN_FILE: origin_file(selection),
        ".gitignore": template("gitignore"),
        ".gitattributes": template("gitattributes"),
        ".github/workflows/check.yml": template("check.yml.j2", python=PYTHON),
        ".gitlab-ci.yml": template("gitlab-ci.yml.j2", python=PYTHON),
    }
    if any(exercise.theorems for exercise in selection.exercises):
        for_students[PROOF_GUIDE] = proof_guide()
    files = _starting_files(selection, taken={LAUNCHER, *for_students}) | for_students | public_kit(selection)
    return selection, update(folder, files, always=(LAUNCHER, ORIGIN_FILE, STATEMENTS))


def public_kit(selection: Selection) -> Tree:
    """The kit with the public course in it, shown to work."""
    public = public_course(selection)
    files = kit(selection.course, public)
    baselines = public_baselines(selection)
    public |= {f"exercises/{name}/{BASELINE}": each.content for name, each in baselines.items()}
    files |= under(HANDOUT_COURSE, dict(sorted(public.items())))
    check_the_references(selection, files, is_repeatable=all(each.is_repeatable for each in baselines.values()))
    return files


def _title(selection: Selection) -> str:
    if not selection.assignment:
        return selection.course.title
    return f"{selection.course.title}: {selection.assignment_title}"


def proof_guide() -> bytes:
    """The guide to proofs, less its last paragraph, which points to a page that students don't have."""
    text = (shipped("docs") / PROOF_GUIDE).read_text("utf-8")
    return text.partition("\n[Setting theorems]")[0].encode()


def _starting_files(selection: Selection, taken: set[str]) -> Tree:
    """Stubs and data files, side by side."""
    files: Tree = {}
    for exercise in selection.exercises:
        data = data_files(exercise)
        for name, content in (stub_files(exercise) | package_stub_files(exercise, with_data=True) | data).items():
            if files.setdefault(name, content) != content or name in taken:
                path = exercise.folder / name
                raise UserError(f"{path} would share its name with another file of the workspace. Rename it.")
    return files


def _refuse_wrong_place(course: Course, folder: Path) -> None:
    root, target = course.root.resolve(), folder.resolve()
    if root.is_relative_to(target) or (target / COURSE_FILE).is_file():
        raise UserError(f"{folder} holds a course, with its solutions. Give the handout a folder of its own.")
    if any(target.is_relative_to(root / part) for part in ("exercises", "solutions")):
        raise UserError(f"{folder} lies among the course's own files. Give the handout a folder of its own.")
    if marks := [*target.glob(PRIVATE), *target.glob(f"*/{PRIVATE}")]:
        raise UserError(f"{marks[0].parent} holds marks and hidden answers. Keep it apart from the handout.")
    if target.exists() and not target.is_dir():
        raise UserError(f"{folder} is a file. Name a folder for the handout.")


def _as_before(selection: Selection, folder: Path) -> Selection:
    """The exercises of the handout that is being updated. The others may not be due for release."""
    if not (folder / ORIGIN_FILE).is_file():
        return selection
    try:
        origin = msgspec.json.decode((folder / ORIGIN_FILE).read_bytes(), type=OriginFile)
    except msgspec.DecodeError:
        raise UserError(f"{folder / ORIGIN_FILE} is damaged. Delete it, and name the exercises again.") from None
    course = selection.course
    if origin.course != course.key:
        raise UserError(f"{folder} is a workspace of another course ({origin.title}). Name that one with --course.")
    if selection.explicit:
        return selection
    offered = select(course, assignment=origin.assignment).exercises
    kept = [exercise for exercise in offered if exercise.id in origin.exercises]
    if not kept:
        raise UserError(f"The exercises of {folder} are gone from the course. Choose with --assignment or --exercise.")
    return Selection(course, kept, origin.assignment, explicit=True)
