"""`eigengrade list`: the course's exercises."""

import argparse

from grader.cli import options
from grader.output.terminal.console import Line, print_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)


def run(args: argparse.Namespace) -> int:
    course = options.open_course(args)
    exercises = options.selection(args, course).exercises
    width = max((len(exercise.id) for exercise in exercises), default=0)
    lines = [f"{exercise.id:<{width}}  {exercise.level:<10}  {exercise.title}" for exercise in exercises]
    if course.assignments and not args.assignment:
        lines.append("")
        lines += [f"Assignment {name}: {', '.join(each.points)}" for name, each in course.assignments.items()]
    print_lines([Line(text) for text in ["", *lines]])
    return 0
