"""`eigengrade rerun ID [CHECK]`: writes a failing public case as a script."""

import argparse

from grader.api import Grader
from grader.cli import options
from grader.workspace.place import command, handed_out, work_folder
from grader.workspace.rerunning import write_rerun


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_exercise(parser)
    parser.add_argument("check", nargs="?", default="", metavar="CHECK", help="default: the one to fix next")


def run(args: argparse.Namespace) -> int:
    course = options.open_course(args)
    folder, selection = work_folder(course, args.course is not None), handed_out(course, [args.id])
    with Grader(course, jobs=1, hidden=False, sandbox="if possible") as grader:
        written = write_rerun(grader, selection, folder, args.check)
    python = "python" if command() == "eigengrade" else f"{command()} python"
    print(f'\nWrote {written.path}, which builds the input of "{written.title}" and makes the call.')
    if written.needs_notebook:
        print(
            f"Run your notebook's cells, and then `%run -i {written.path}` in a new one. `%debug` steps into an error."
        )
    else:
        print(f"Run it with `{python} {written.path}`. To look inside, put `breakpoint()` or a `print` in your code.")
    return 0
