"""Write an imported course into a folder. A second import renews only the files that nobody has edited."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from grader.authoring.nbgrader.course import Imported, yaml_text
from grader.authoring.scaffolding import new_seed_and_key, settings_text
from grader.course.loading import COURSE_FILE
from grader.course.model import HANDOUT_COURSE, CourseSpec
from grader.course.yamlfile import read_yaml
from grader.errors import UserError
from grader.submissions.names import safe_id
from grader.workspace.updating import Changes, read_manifest, update

_MANIFESTS = ".imported"


class Written(Struct):
    """What an import did to a folder."""

    changes: Changes
    lacking: str  # the settings that an edited `course.yaml` needs, as YAML


def write_course(course: Imported, folder: Path) -> Written:
    """Write a new course, or add to one. Its seed and key stay."""
    manifest = f"{_MANIFESTS}/{safe_id(course.name)}.json"
    _refuse_wrong_place(course, folder, set(read_manifest(folder / manifest)))
    if course.refused and _would_lose_an_exercise(course, read_manifest(folder / manifest)):
        raise UserError("\n".join([*course.refused, f"Nothing was changed, so that {folder} keeps its exercises."]))
    old = read_yaml(folder / COURSE_FILE, CourseSpec) if (folder / COURSE_FILE).is_file() else None
    seed, key = (old.seed, old.key) if old else new_seed_and_key()
    settings = {COURSE_FILE.as_posix(): settings_text(yaml_text(course.settings), seed, key).encode(errors="replace")}
    changes = update(folder, course.files | settings, manifest_name=manifest)
    return Written(changes, _lacking(course, old) if old and COURSE_FILE.as_posix() in changes.kept else "")


def _would_lose_an_exercise(course: Imported, ours: Iterable[str]) -> bool:
    return any(name.endswith("/exercise.yaml") and name not in course.files for name in ours)


def _refuse_wrong_place(course: Imported, folder: Path, ours: set[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder for the course.")
    if (folder / HANDOUT_COURSE / COURSE_FILE).exists():
        raise UserError(f"{folder} is a students' workspace, and the course has solutions. Name another with --into.")
    if folder.resolve().is_relative_to(course.sources):
        raise UserError(f"{folder} lies among the files that nbgrader hands out. Name another folder with --into.")
    for exercise_id in course.exercises:
        name = f"exercises/{exercise_id}/exercise.yaml"
        if name not in ours and (folder / name).exists() and (folder / name).read_bytes() != course.files[name]:
            raise UserError(
                f"{folder} has another exercise with the id {exercise_id}. Rename it, or name a new folder with "
                "--into; nothing was changed."
            )


def _lacking(course: Imported, old: CourseSpec) -> str:
    assignments = {
        name: each
        for name, each in course.settings["assignments"].items()
        if name not in old.assignments or set(each["exercises"]) - old.assignments[name].points.keys()
    }
    libraries = [name for name in course.imports if name not in old.libraries]
    lacking = {key: value for key, value in (("libraries", libraries), ("assignments", assignments)) if value}
    return yaml_text(lacking) if lacking else ""
