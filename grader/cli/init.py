"""`eigengrade init DIR`: a private course."""

import argparse
from pathlib import Path

from grader.authoring.scaffolding import start_course
from grader.workspace.collecting import write_grading_workflow


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--empty", action="store_true", help="no exercises: for a subject of your own")


def run(args: argparse.Namespace) -> int:
    start_course(args.folder, empty=args.empty)
    write_grading_workflow(args.folder)
    print(f"Made a course with a new seed in {args.folder}. Keep that folder private.")
    if args.empty:
        print("Next, in that folder: eigengrade new ID")
    else:
        print("The built-in checks and solutions are as public as Eigengrade itself; only the hidden inputs are new.")
        print("Next, in that folder: eigengrade handout DIR --assignment core")
    return 0
