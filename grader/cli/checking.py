"""`eigengrade check`: grades the workspace, and shows or writes the result."""

import argparse
import contextlib
import os
from pathlib import Path

from grader.api import Grader
from grader.cli import options
from grader.course.model import Selection
from grader.errors import UserError
from grader.files import write_file
from grader.output.export import github
from grader.output.terminal.check_view import check_view
from grader.output.terminal.console import Line, print_lines
from grader.record import Record, redact, to_json
from grader.submissions.submission import ORIGIN_FILE
from grader.workers.processes import Processes
from grader.workspace.checking import Checker, exit_code, saves
from grader.workspace.place import STATEMENTS, command, handed_out, site_of, work_folder

WATCHING = Line("Watching for saves. Ctrl-C stops.", "dim")


def check(args: argparse.Namespace, processes: Processes) -> int:
    """Run the public checks, once or on every save, and return the exit code."""
    for path in filter(None, [args.report, args.json]):
        if path.name.lower() in (ORIGIN_FILE, STATEMENTS):
            raise UserError(f"{path} belongs to the workspace; choose another name.")
    course = options.open_course(args)
    if args.classroom50:
        course = course.without_markers()
    folder = work_folder(course, args.course is not None)
    named = [*args.ids, *args.exercise]
    selection = handed_out(course, named, args.assignment)
    focus = [exercise.id for exercise in selection.exercises] if named else []
    resume = github.stop_commands() if os.environ.get("GITHUB_ACTIONS") == "true" else ""
    with Grader(course, jobs=1, hidden=False, sandbox="if possible", _processes=processes) as grader:
        checker = Checker(grader, selection, folder, checks_only=args.classroom50)
        if args.watch:
            with contextlib.suppress(KeyboardInterrupt):
                _watch(args, checker, selection, folder, focus)
            grader.close(cancel=True)
            return 0
        record, _ = checker.check()
        grader.close(wait=False)
        print_lines(check_view(record, selection, command(), focus, has_site=bool(site_of(folder))))
    _write_files(args, record, selection)
    if resume:
        github.report(record, resume)
    return exit_code(record)


def _watch(args: argparse.Namespace, checker: Checker, selection: Selection, folder: Path, focus: list[str]) -> None:
    shown: Record | None = None
    for _ in saves(folder, selection.course.root):
        try:
            record, changed = checker.check()
        except (UserError, OSError) as error:  # such as a file that went away while it was being read
            print_lines([Line(str(error), "red"), WATCHING], clear=True)
            shown = None
            continue
        if changed or record != shown:
            view = check_view(record, selection, command(), changed if shown else focus, has_site=bool(site_of(folder)))
            print_lines([*view, WATCHING], clear=shown is not None)
            _write_files(args, record, selection)
            shown = record


def _write_files(args: argparse.Namespace, record: Record, selection: Selection) -> None:
    if args.report:
        from grader.output.html.pages import Pages

        write_file(args.report, Pages(selection).student_page(record, teacher=False))
    if args.junit:
        from grader.output.export.junit import junit_xml

        write_file(args.junit, junit_xml(record))
    if args.json:
        write_file(args.json, to_json(redact(record)))
    if args.classroom50 and not record.is_in_doubt:
        from grader.output.export.classroom50 import classroom50_result
        from grader.output.export.github import summary

        write_file(Path("result.json"), classroom50_result(record, os.environ))
        write_file(Path("release-body.md"), summary(record).encode())
