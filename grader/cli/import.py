"""`eigengrade import PATH`: an nbgrader course as one of ours."""

import argparse
from pathlib import Path

from grader.authoring.nbgrader.course import ROSTER, convert
from grader.authoring.nbgrader.writing import write_course
from grader.course.loading import COURSE_FILE
from grader.output.terminal.console import Line, print_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="the folder that has source/ in it; it is only read")
    parser.add_argument(
        "--into", type=Path, default=Path(), metavar="DIR", help="where to write the course (default: this folder)"
    )


def run(args: argparse.Namespace) -> int:
    course = convert(args.path)
    written = write_course(course, args.into)
    count, width = len(course.exercises), max(map(len, course.exercises))
    lines = [f"Imported {count} notebook{'s' * (count != 1)} into {args.into.resolve()}. Keep that folder private."]
    lines += [f"  {exercise_id:{width}}  from {notebook}" for exercise_id, notebook in course.exercises.items()]
    if ROSTER in course.files:
        lines.append(f"The gradebook's students are in {ROSTER}, for `grade --roster`.")
    for heading, items in (
        ("Not imported. Correct these, and import again:", course.refused),
        ("Not carried over:", course.notes),
        ("Kept as they are, since someone changed them. Delete one to have it written anew:", written.changes.kept),
        ("Removed, untouched and no longer in the nbgrader course:", written.changes.removed),
        (f"Add this to {COURSE_FILE}:", written.lacking.splitlines()),
    ):
        lines += [heading, *(f"  {item}" for item in items)] if items else []
    lines.append("Next, in that folder: eigengrade validate")
    print_lines([Line(text) for text in lines])
    return 1 if course.refused else 0
