"""`eigengrade solution ID`: an exercise's worked solution, for someone who has the whole course."""

import argparse

from grader.cli import options
from grader.course.model import WORKED
from grader.course.worked import has_worked_solution, worked_solution
from grader.errors import UserError
from grader.output.terminal.statement_view import print_markdown
from grader.workspace.place import command, handed_out, site_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_exercise(parser)


def run(args: argparse.Namespace) -> int:
    course = options.open_course(args)
    (exercise,) = handed_out(course, [args.id]).exercises
    if course.is_handout:
        site = site_of(course.root.parent)
        elsewhere = (
            f"It appears on {site} once your teacher has released it."
            if site
            else "Ask your teacher. If you are learning alone, run `eigengrade solution "
            f"{exercise.id}` outside this folder, with `--course DIR` unless the course is the built-in one."
        )
        raise UserError(
            f"A workspace holds no solutions, so this one can't be shown here. {elsewhere} "
            f"Meanwhile, `{command()} hint {exercise.id}` gives a hint."
        )
    if not has_worked_solution(exercise):
        raise UserError(f"{exercise.id} has no worked solution. It would be {exercise.solution_folder / WORKED}.")
    text = worked_solution(exercise)
    print()
    print_markdown(f"## {exercise.title}: a worked solution\n\n{text}")
    return 0
