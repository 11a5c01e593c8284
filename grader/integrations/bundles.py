"""The course, packaged for platforms that run the grader themselves."""

import shlex
from typing import NamedTuple

from grader.api import Grader
from grader.course.model import WORKED, Selection
from grader.marking import checks_worth, question_check_id
from grader.marks import mark_text, rescaled
from grader.submissions.submission import Work
from grader.workspace.handout import public_kit
from grader.workspace.kit import kit
from grader.workspace.trees import Tree, read_tree, template, under, zipped


class WrittenQuestions(NamedTuple):
    """What a bundle leaves to a person, in the assignment's points."""

    lines: list[str]  # one for each question
    checks_worth: float  # all the rest


def written_questions(selection: Selection) -> WrittenQuestions | None:
    """List the questions that no autograder can mark. None if there are none."""
    if not any(exercise.questions for exercise in selection.exercises):
        return None
    with Grader(selection.course, jobs=1, sandbox="if possible") as grader:
        futures = grader.submit_work([(exercise.id, Work()) for exercise in selection.exercises])
        results = [rescaled(selection, each.result().decoded()) for each in futures]
    lines = [
        f"  {exercise.id}, {name}: {mark_text(check.max_score)} points"
        for exercise, result in zip(selection.exercises, results, strict=True)
        for name in exercise.questions
        for check in result.checks
        if check.id == question_check_id(name)
    ]
    return WrittenQuestions(lines, sum(map(checks_worth, results)))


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
    for exercise_id in course.exercises:  # no mark needs them
        files.pop(f"course/solutions/{exercise_id}/{WORKED}", None)
    return zipped(files | under("kit", kit(course)))


def classroom50_bundle(selection: Selection) -> Tree:
    """The assignment's autograder folder. Classroom 50 publishes it, so it has the public checks only."""
    return {"autograder.py": template("autograder.py"), "checks.zip": zipped(public_kit(selection))}
