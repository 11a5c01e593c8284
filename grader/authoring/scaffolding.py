"""Start a private course, or a new exercise in one."""

import json
import re
import secrets
import shutil
from pathlib import Path

from grader.authoring.next_year import next_years_settings
from grader.course.loading import COURSE_FILE, check_exercise_id
from grader.course.model import REFERENCE_KEY, Course
from grader.errors import UserError
from grader.text import decode

_TEMPLATES = Path(__file__).with_name("templates")
_FOLDERS = ("exercises", "solutions")
_PARTS = (*_FOLDERS, "conftest.py")
_GITIGNORE = "__pycache__/\n.venv/\n"


def start_course(folder: Path, source: Course | None) -> None:
    """Write a copy of `source`, or an empty course, with a new seed and key. The folder may be a fresh clone."""
    parts = [name for name in _PARTS if source and (source.root / name).exists()]
    for name in dict.fromkeys([*_FOLDERS, *parts]):
        if (folder / name).exists():
            raise UserError(f"{folder / name} exists already. Name a new folder; nothing was changed.")
        if source and folder.resolve().is_relative_to((source.root / name).resolve()):
            raise UserError(f"{folder} lies inside the course's {name}. Name a folder outside them.")
    settings = _settings(folder, source)
    for name in _FOLDERS:
        (folder / name).mkdir(parents=True)
    if source:
        _copy(source.root, folder, parts)
    (folder / COURSE_FILE).write_text(settings, "utf-8")
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text(_GITIGNORE)


def is_built_in(course: Course) -> bool:
    """Whether this is the built-in course. Its key tells, since a clone of the repository has that course too."""
    return course.key == REFERENCE_KEY


def not_copied(source: Course, folder: Path) -> list[str]:
    """The names in the source's folder that `start_course` leaves behind, such as last year's marks."""
    others = (path for path in source.root.iterdir() if not folder.resolve().is_relative_to(path))
    return sorted(path.name for path in others if path.name not in _PARTS and not path.name.startswith((".", "__")))


def _settings(folder: Path, source: Course | None) -> str:
    if source is None:
        return settings_text(f"title: {json.dumps(folder.resolve().name, ensure_ascii=False)}\n", *new_seed_and_key())
    text = decode((source.root / COURSE_FILE).read_bytes())
    return (settings_text if is_built_in(source) else next_years_settings)(text, *new_seed_and_key())


def new_seed_and_key() -> tuple[str, str]:
    """A course's secret seed and its public key."""
    return str(secrets.randbits(128)), secrets.token_hex(6)


def settings_text(text: str, seed: str, key: str) -> str:
    """A `course.yaml` that begins with its title, with this seed and key."""
    title, _, rest = re.sub(r"(?m)^(seed:|key:|#).*\n", "", text).partition("\n")
    return (
        f"{title}\n"
        "# Secret: the hidden inputs follow from it.\n"
        f'seed: "{seed}"\n'
        "# Public: it names this course in handouts, and decides personal inputs.\n"
        f"key: {key}\n{rest}"
    )


def _copy(root: Path, folder: Path, names: list[str]) -> None:
    for name in names:
        if (root / name).is_dir():
            shutil.copytree(
                root / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
            )
        else:
            shutil.copy(root / name, folder / name)


def add_exercise(root: Path, exercise_id: str) -> list[Path]:
    """Write a small working exercise, and return its files."""
    check_exercise_id(exercise_id)
    for name in ("exercises", "solutions"):
        if (root / name / exercise_id).exists():
            raise UserError(f"{root / name / exercise_id} exists already. Choose another id; nothing was changed.")
    written = []
    for template in sorted(_TEMPLATES.rglob("*.txt")):
        side, *rest = template.relative_to(_TEMPLATES).with_suffix("").parts
        path = root.joinpath(side, exercise_id, *(part.replace("ID", exercise_id) for part in rest))
        path.parent.mkdir(parents=True, exist_ok=True)
        text = template.read_text("utf-8").replace("$ID", exercise_id)
        path.write_text(text.replace("$TITLE", json.dumps(exercise_id.replace("_", " ").capitalize())), "utf-8")
        written.append(path)
    return written
