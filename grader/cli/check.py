"""`eigengrade check`: the public checks, on the workspace that you stand in."""

import argparse
import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli import options
from grader.course.model import Selection
from grader.errors import UserError
from grader.output.terminal.check_view import check_view
from grader.output.terminal.console import Line, print_lines
from grader.record import Record, redact, to_json
from grader.submissions.submission import ORIGIN_FILE
from grader.workspace.place import STATEMENTS, command, handed_out, work_folder
from grader.workspace.trees import write_file

if TYPE_CHECKING:
    from grader.workspace.checking import Checker

WATCHING = Line("Watching for saves. Ctrl-C stops.", "dim")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="default: every exercise")
    parser.add_argument("--watch", action="store_true", help="check again on every save")
    parser.add_argument("--report", type=ending(".html"), metavar="FILE", help="also write the result as a page")
    parser.add_argument("--junit", type=ending(".xml"), metavar="FILE", help="also write it as JUnit XML")
    parser.add_argument("--json", type=ending(".json"), metavar="FILE", help="also write it as a record")
    parser.add_argument("--classroom50", action="store_true", help="also write Classroom 50's result.json")
    options.add_selection(parser)


def ending(suffix: str) -> Callable[[str], Path]:
    """An output's name must fit its kind, so that `--report answer.py` can't replace an answer."""

    def path(text: str) -> Path:
        if not text.lower().endswith(suffix):
            raise argparse.ArgumentTypeError(f"name a file that ends in {suffix}")
        if Path(text).name.lower() in (ORIGIN_FILE, STATEMENTS):
            raise argparse.ArgumentTypeError(f"{text} belongs to the workspace; choose another name")
        return Path(text)

    return path


def run(args: argparse.Namespace) -> int:
    from grader.sandbox import warm_up

    warm_up()
    from grader.judge.engine import Judge
    from grader.output.export import github
    from grader.workspace.checking import Checker, exit_code

    course = options.open_course(args)
    folder = work_folder(course, args.course is not None)
    named = [*args.ids, *args.exercise]
    selection = handed_out(course, named, args.assignment)
    focus = [exercise.id for exercise in selection.exercises] if named else []
    resume = github.stop_commands() if os.environ.get("GITHUB_ACTIONS") == "true" else ""
    with Judge(course, sandbox="if possible", hidden=False) as judge:
        checker = Checker(judge, selection, folder)
        if args.watch:
            with contextlib.suppress(KeyboardInterrupt):
                _watch(args, checker, selection, folder, focus)
            return 0
        record, _ = checker.check()
    print_lines(check_view(record, selection, command(), focus))
    _write_files(args, record, selection)
    if resume:
        github.report(record, resume)
    return exit_code(record)


def _watch(args: argparse.Namespace, checker: "Checker", selection: Selection, folder: Path, focus: list[str]) -> None:
    from grader.workspace.checking import saves

    shown: Record | None = None
    for _ in saves(folder, selection.course.root):
        try:
            record, changed = checker.check()
        except (UserError, OSError) as error:  # such as a file that went away while it was being read
            print_lines([Line(str(error), "red"), WATCHING], clear=True)
            shown = None
            continue
        if changed or record != shown:
            view = check_view(record, selection, command(), changed if shown else focus)
            print_lines([*view, WATCHING], clear=shown is not None)
            _write_files(args, record, selection)
            shown = record


def _write_files(args: argparse.Namespace, record: Record, selection: Selection) -> None:
    if args.report:
        from grader.output.html.pages import Pages

        write_file(args.report, Pages(selection).student(record, teacher=False).encode())
    if args.junit:
        from grader.output.export.junit import junit_xml

        write_file(args.junit, junit_xml(record))
    if args.json:
        write_file(args.json, to_json(redact(record)))
    if args.classroom50 and not record.held:
        from grader.output.export.classroom50 import classroom50_result
        from grader.output.export.github import summary

        write_file(Path("result.json"), classroom50_result(record, os.environ))
        write_file(Path("release-body.md"), summary(record).encode())
