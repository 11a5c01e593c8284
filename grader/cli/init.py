"""`eigengrade init DIR`: a private course, or next year's copy of one."""

import argparse
from pathlib import Path

from grader.authoring.scaffolding import is_built_in, not_copied, start_course
from grader.cli import options
from grader.errors import UserError
from grader.integrations.github import write_grading_workflow
from grader.text import listing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--empty", action="store_true", help="no exercises: for a subject of your own")
    options.add_course(parser)


def run(args: argparse.Namespace) -> int:
    if args.empty and args.course:
        raise UserError("--empty copies no course. Leave out either it or --course.")
    source = None if args.empty else options.open_course(args, handouts=False)
    start_course(args.folder, source)
    write_grading_workflow(args.folder)
    print(f"Made {'a copy' if source else 'a course'} with a new seed in {args.folder}. Keep that folder private.")
    if source is None:
        print("Next, in that folder: eigengrade new ID")
    elif is_built_in(source):
        print("The built-in checks and solutions are as public as Eigengrade itself; only the hidden inputs are new.")
        print("Next, in that folder: eigengrade handout DIR --assignment core")
    else:
        if dated := [name for name, assignment in source.assignments.items() if assignment.due or assignment.opens]:
            print(f"Set the dates and `late` again in its course.yaml for: {listing(dated)}. Extensions were left out.")
        if others := not_copied(source, args.folder):
            print(f"Not copied: {listing(others)}.")
        print("Next, in that folder: eigengrade validate")
    return 0
