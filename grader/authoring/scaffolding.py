"""Starts a private course, or a new exercise in one."""

import json
import re
import secrets
import shutil
from pathlib import Path

from grader.course.loading import COURSE_FILE, check_exercise_id, shipped
from grader.errors import UserError

_TEMPLATES = Path(__file__).with_name("templates")
_GITIGNORE = "__pycache__/\n.venv/\n"


def start_course(folder: Path, *, empty: bool) -> None:
    """Write a course with a new seed and key. The folder may be a fresh clone, but may hold no course."""
    for name in ("exercises", "solutions"):
        if (folder / name).exists():
            raise UserError(f"{folder / name} exists already. Name a new folder; nothing was changed.")
    source = shipped("builtin")
    if empty:
        settings = f"title: {json.dumps(folder.resolve().name, ensure_ascii=False)}\n"
        for name in ("exercises", "solutions"):
            (folder / name).mkdir(parents=True)
    elif (source / COURSE_FILE).is_file():
        settings = re.sub(r"(?m)^(seed:|key:|#).*\n", "", (source / COURSE_FILE).read_text("utf-8"))
        for name in ("exercises", "solutions"):
            shutil.copytree(source / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        raise UserError("This copy of Eigengrade has no built-in course. Use --empty.")
    title, _, rest = settings.partition("\n")
    (folder / COURSE_FILE).write_text(
        f"{title}\n"
        "# Secret: the hidden inputs follow from it.\n"
        f'seed: "{secrets.randbits(128)}"\n'
        "# Public: it names this course in handouts, and decides personal inputs.\n"
        f"key: {secrets.token_hex(6)}\n{rest}",
        "utf-8",
    )
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text(_GITIGNORE)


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
