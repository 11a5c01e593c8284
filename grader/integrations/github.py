"""The workflow with which a teacher's private repository collects and grades the students' repositories."""

import shutil
from pathlib import Path

from grader.course.loading import load_course
from grader.course.model import HANDOUT_COURSE
from grader.files import write_file
from grader.workspace.kit import LAUNCHER, PYTHON, kit
from grader.workspace.trees import template, write_tree

KIT_FOLDER = ".github/eigengrade"
WORKFLOW = ".github/workflows/grade.yml"
REPOSITORIES = "repositories.txt"


def write_grading_workflow(course_dir: Path) -> None:
    """Write the workflow and the list, unless they exist, and renew the copy of the engine that the workflow runs."""
    files = kit(load_course(course_dir))
    engine = course_dir / KIT_FOLDER / HANDOUT_COURSE / "engine"
    if engine.is_dir():
        shutil.rmtree(engine)
    write_tree(course_dir / KIT_FOLDER, files)
    teachers_own = {
        WORKFLOW: template("grade.yml.j2", python=PYTHON, launcher=f"{KIT_FOLDER}/{LAUNCHER}"),
        REPOSITORIES: template(REPOSITORIES),
    }
    for name, content in teachers_own.items():
        if not (course_dir / name).exists():
            write_file(course_dir / name, content)
