"""Find a course, load it, and choose exercises from it."""

import difflib
import hashlib
import keyword
import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec.structs import asdict

from grader.course.model import DEFAULT_LIBRARIES, HANDOUT_COURSE, Course, CourseSpec, Exercise, ExerciseSpec, Selection
from grader.course.yamlfile import read_yaml
from grader.errors import UserError
from grader.files import shipped

COURSE_FILE = Path("exercises", "course.yaml")
_OWN_NAMES = ("conftest", "eigengrade", "exercise", "grader", "personal", "pytest", "test_hidden", "test_public")


def find_course(given: Path | None, *, graded: Path | None = None, handouts: bool = True) -> Path:
    """The folder given, else the course you stand in, else the built-in one; never one at or under `graded`."""

    def in_graded(folder: Path) -> bool:
        return graded is not None and folder.resolve().is_relative_to(graded.resolve())

    if given is not None and in_graded(given):
        raise UserError(f"The course {given} lies inside the work to be graded. Keep the two apart.")
    here = Path.cwd()
    for folder in [given.resolve()] if given else [here, *here.parents]:
        for root in [folder / HANDOUT_COURSE, folder] if handouts else [folder]:
            if (root / COURSE_FILE).is_file() and not in_graded(root) and (handouts or root.name != HANDOUT_COURSE):
                return root
    if given is not None:
        raise UserError(f"{given} is not a course: it has no {COURSE_FILE}. `eigengrade init DIR` makes one.")
    builtin = shipped("builtin")
    if not (builtin / COURSE_FILE).is_file():
        raise UserError("There is no course here. Go to your workspace, or name a course with --course DIR.")
    if in_graded(builtin):
        raise UserError(f"{graded} holds the course itself. Name the folder of submissions instead.")
    return builtin


def load_course(root: Path) -> Course:
    """Read a course's YAML files. Runs none of its code."""
    course_file = root / COURSE_FILE
    spec = read_yaml(course_file, CourseSpec)
    if not spec.seed and root.name != HANDOUT_COURSE:
        seed = int.from_bytes(os.urandom(16), "big")  # people copy the example, and a short or known seed hides nothing
        raise UserError(f'{course_file}: `seed` is missing. Add one, such as `seed: "{seed}"`, and keep it secret.')
    spec.key = spec.key or hashlib.sha256(spec.title.encode()).hexdigest()[:12]
    found = sorted(path.parent.name for path in course_file.parent.glob("*/exercise.yaml"))
    for exercise_id in [*spec.order, *(name for each in spec.assignments.values() for name in each.points)]:
        _require(exercise_id, found, f"{course_file}: there is no exercise")
    exercises = {name: _load_exercise(root, name) for name in dict.fromkeys([*spec.order, *found])}
    _check_packages(list(exercises.values()), spec.libraries)
    return Course(**asdict(spec), root=root, exercises=exercises)


def require_outside(root: Path, path: Path, label: str) -> None:
    """Refuse a place among a course's files, where it would be taken for a change of the checks."""
    for name in ("exercises", "solutions"):
        if path.resolve().is_relative_to((root / name).resolve()):
            raise UserError(f"{label} {path} lies inside the course's {name}. Choose a place outside them.")


def check_exercise_id(exercise_id: str) -> None:
    """Refuse an id that is no free module name, since it is imported as one."""
    if not is_free_name(exercise_id):
        raise UserError(
            f"`{exercise_id}` can't be an exercise's id. Use letters, digits and underscores, "
            "and no name that Python, a library or Eigengrade already has."
        )


def is_free_name(name: str) -> bool:
    """Whether student code may be imported under this name."""
    taken = keyword.iskeyword(name) or name in sys.stdlib_module_names or name in (*_OWN_NAMES, *DEFAULT_LIBRARIES)
    return name.isidentifier() and not taken


def _check_packages(exercises: list[Exercise], libraries: list[str]) -> None:
    """Refuse a package that can't be imported or found, or whose name means two things in a student's files."""
    first_user = {each.id: each for each in exercises if not each.package}
    for exercise in (each for each in exercises if each.package):
        where, names = exercise.folder / "exercise.yaml", exercise.import_names()
        for name in names:
            if not is_free_name(name) or name in libraries:
                raise UserError(
                    f"{where}: `{name}` can't be a package's name. Give the top-level name that the checks import, "
                    "which no library, Python or Eigengrade may have."
                )
        if not (files := exercise.package_files()):
            raise UserError(
                f"{where}: there is no stub for the package {' and '.join(names)}. Put it in this folder or, to share "
                "it, in exercises/; under src/ in either, if students are to have that layout."
            )
        for name in names:
            if (other := first_user.setdefault(name, exercise)).package_files() != files:
                raise UserError(
                    f"{where}: {other.id} uses the name `{name}` too, but for other files. To share a package, keep "
                    "one copy in exercises/ or exercises/src/, and give both the same `package`."
                )


def select(
    course: Course, exercise_ids: Sequence[str] = (), assignment: str | None = None, everything: bool = False
) -> Selection:
    """Apply --exercise, --assignment and --all."""
    if not course.exercises:
        raise UserError(f"{course.root} has no exercises. `eigengrade new ID` adds one.")
    offered: Collection[str] = course.exercises
    if assignment:
        _require(assignment, course.assignments, "There is no assignment")
        offered = course.assignments[assignment].points
    for exercise_id in exercise_ids:
        _require(exercise_id, offered, f"{assignment or 'The course'} has no exercise")
    chosen = [each for name, each in course.exercises.items() if name in (exercise_ids or offered)]
    return Selection(course, chosen, assignment or "", explicit=bool(exercise_ids or assignment or everything))


def _load_exercise(root: Path, exercise_id: str) -> Exercise:
    check_exercise_id(exercise_id)
    folder = root / "exercises" / exercise_id
    spec = read_yaml(folder / "exercise.yaml", ExerciseSpec)
    for name in spec.files:
        if {"", ".", ".."} & set(name.split("/")) or Path(name).anchor or "\\" in name or not (folder / name).is_file():
            raise UserError(f"{folder / 'exercise.yaml'}: `files` names {name}, which is not a file in that folder.")
    exercise = Exercise(**asdict(spec), id=exercise_id, folder=folder, solution_folder=root / "solutions" / exercise_id)
    if spec.notebook and ".py" not in exercise.stubs():
        raise UserError(f"{folder / 'exercise.yaml'}: it is a `notebook`, but there is no {exercise.file_name('.py')}.")
    return exercise


def _require(name: str, known: Collection[str], complaint: str) -> None:
    if name not in known:
        near = difflib.get_close_matches(name, known, n=1)
        fix = f"Did you mean `{near[0]}`?" if near else f"Choose from: {', '.join(known) or '(none)'}."
        raise UserError(f"{complaint} `{name}`. {fix}")
