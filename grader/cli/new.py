"""`eigengrade new ID`: a small working exercise, to edit."""

import argparse
from pathlib import Path

from grader.authoring.scaffolding import add_exercise
from grader.cli import options
from grader.course.loading import COURSE_FILE
from grader.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the name that checks import, such as row_lengths")
    options.add_course(parser)


def run(args: argparse.Namespace) -> int:
    course = options.open_course(args, handouts=False)
    if not args.course and not Path.cwd().is_relative_to(course.root):
        raise UserError(f"There is no {COURSE_FILE} here. Start a course first: eigengrade init DIR --empty")
    for path in add_exercise(course.root, args.id):
        print(f"  {path.relative_to(course.root)}")
    print(f"Edit these, then: eigengrade validate --exercise {args.id}")
    return 0
