"""The course, packaged for platforms that run the grader themselves."""

import shlex

from grader.course.model import Selection
from grader.workspace.handout import public_kit
from grader.workspace.kit import kit
from grader.workspace.trees import Tree, read_tree, template, under, zipped


def gradescope_bundle(selection: Selection, hidden_visibility: str) -> bytes:
    """The autograder zip. It holds the whole course, solutions and seed included."""
    course = selection.course
    options = [f"--assignment={selection.assignment}"] if selection.assignment else []
    options += [f"--exercise={exercise.id}" for exercise in selection.exercises]
    chosen = shlex.join(options)
    files = {
        "setup.sh": template("setup.sh.j2", chosen=chosen),
        "run_autograder": template("run_autograder.j2", chosen=chosen, hidden_visibility=hidden_visibility),
    }
    for part in ("exercises", "solutions"):
        files |= under(f"course/{part}", read_tree(course.root / part))
    return zipped(files | under("kit", kit(course)))


def classroom50_bundle(selection: Selection) -> Tree:
    """The assignment's autograder folder. Classroom 50 publishes it, so it has the public checks only."""
    return {"autograder.py": template("autograder.py"), "checks.zip": zipped(public_kit(selection))}
