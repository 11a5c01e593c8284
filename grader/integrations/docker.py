"""What Docker builds an image from, to grade one course with the versions that are installed here."""

from pathlib import Path

from grader import cache
from grader.course.model import HANDOUT_COURSE, Course
from grader.digests import digest
from grader.workspace.kit import LAUNCHER, PYTHON, kit
from grader.workspace.trees import template, write_tree


def write_build_folder(course: Course) -> Path:
    """Write the folder for `docker build`. Its name follows from its content, and so can tag the image."""
    files = {
        name.removeprefix(f"{HANDOUT_COURSE}/"): content for name, content in kit(course).items() if name != LAUNCHER
    }
    files["Dockerfile"] = template("Dockerfile.j2", python=PYTHON)
    name = digest({name: digest(content) for name, content in files.items()})[:12]
    folder = cache.home() / "images" / name
    write_tree(folder, files)
    return folder
