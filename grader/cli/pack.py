"""`eigengrade pack`: the zip to hand in."""

import argparse
from pathlib import Path

from grader.cli import options
from grader.output.terminal.console import Line, print_lines
from grader.submissions.students import ARCHIVE
from grader.workspace.packing import pack
from grader.workspace.place import handed_out, work_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help=f"default: {ARCHIVE} in the workspace")
    options.add_course(parser)


def run(args: argparse.Namespace) -> int:
    course = options.open_course(args)
    folder = work_folder(course, args.course is not None)
    archive = args.out or folder / ARCHIVE
    names, warnings = pack(handed_out(course), folder, archive)
    lines = [
        Line("\nThe zip holds these files, and no others of yours:"),
        *(Line(f"  {name}") for name in names),
        Line(""),
    ]
    lines += [Line(f"Warning: {warning}", "yellow") for warning in warnings]
    print_lines([*lines, Line(f"Hand in {archive}", "bold")])
    return 0
