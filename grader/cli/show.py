"""`eigengrade show ID`: an exercise's statement."""

import argparse

from grader.cli import options
from grader.output.terminal.statement_view import print_markdown
from grader.workspace.place import handed_out
from grader.workspace.statements import personal_inputs, statement


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_exercise(parser)


def run(args: argparse.Namespace) -> int:
    course = options.open_course(args)
    (exercise,) = handed_out(course, [args.id]).exercises
    files = " and ".join(f"`{name}`" for name in exercise.file_names())
    parts = [f"## {exercise.title}", f"Level: {exercise.level}. Answer in {files}.", statement(exercise)]
    print()
    print_markdown("\n\n".join([*parts, personal_inputs(course, exercise)]))
    return 0
