"""`eigengrade grade`: check the paths in its options, run the batch, and print what happened."""

import argparse
import errno
import logging
import sys
from typing import TYPE_CHECKING

from grader.api import Grader
from grader.batch.last_run import LastRun, read_last_run
from grader.batch.output_folder import OutputFolder
from grader.batch.result_cache import ResultCache
from grader.cli import options
from grader.course.loading import require_outside
from grader.course.model import Course, Selection
from grader.errors import UserError
from grader.workers.processes import Processes

if TYPE_CHECKING:
    from grader.batch.plan import GradeRequest
    from grader.output.run_summary import Notice, RunSummary


def grade(args: argparse.Namespace, processes: Processes) -> int:
    """Grade a class, and return the exit code."""
    course = options.open_course(args, graded=args.path, handouts=False)
    selection = options.selection(args, course)
    _check_places(args, course)
    if sys.platform != "linux" and not (args.no_sandbox or args.cluster):
        from grader.cli.docker import refusal

        raise UserError(refusal(args, course))
    try:
        return _grade(args, selection, processes)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise UserError(f"{error.strerror}. Make room, and run the same command to go on from here.") from None


def _grade(args: argparse.Namespace, selection: Selection, processes: Processes) -> int:
    with OutputFolder(args.out) as folder, ResultCache(folder.private / "results.log") as result_cache:
        for path in filter(None, (args.roster, args.overrides)):
            if folder.owns(path):
                raise UserError(f"{path} is written anew by each run. Make a copy under another name, and give that.")
        last_run = read_last_run(folder.private)
        with _grader(args, selection.course, last_run, processes) as grader:
            if not args.cluster and not result_cache:
                processes.prepare()  # there is work for certain, so its imports may run beside ours
            from grader.batch.plan import Plan
            from grader.batch.run import grade_class
            from grader.output.terminal.class_view import progress

            plan = Plan(_request(args, selection), last_run, folder.private, _print_notice)
            return _report(grade_class(plan, last_run, folder, result_cache, grader, progress))


def _print_notice(notice: "Notice") -> None:
    from grader.output.terminal.run_view import notice_line

    print(notice_line(notice), flush=True)


def _report(run: "RunSummary") -> int:
    """Print the summary, and return the exit code: 0 whatever the marks, and 3 if a fault of ours holds any."""
    from grader.output.terminal.run_view import fault_line, summary_lines

    print("\n".join(summary_lines(run)), flush=True)
    if run.faulted:
        print(f"eigengrade: {fault_line(run)}", file=sys.stderr)
        return 3
    return 0


def _check_places(args: argparse.Namespace, course: Course) -> None:
    """Refuse paths that can't be read, and an output folder inside the submissions or the course."""
    out = args.out.resolve()
    if not args.path.exists():
        raise UserError(f"{args.path} doesn't exist. Name a folder or zip of submissions.")
    for path in filter(None, (args.path, args.roster, args.overrides, *args.marks)):
        options.require_legible(path)
    if out.is_relative_to(args.path.resolve()):
        raise UserError(f"--out {args.out} lies inside the work to be graded, {args.path}. Choose a folder outside it.")
    require_outside(course.root, args.out, "--out")


def _grader(args: argparse.Namespace, course: Course, last_run: LastRun, processes: Processes) -> Grader:
    """Make a grader whose probe confirms that student code can't read the teacher's files."""
    known = [*last_run.files.values(), *last_run.markers.files]
    remembered = [place for each in known for place in each.places(args.out)]
    places = [args.path, args.out, args.roster, args.overrides, *args.marks, *remembered]
    if args.cluster:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for what we report in our own words
    return Grader(
        course,
        jobs=args.jobs,
        sandbox="off" if args.no_sandbox else "required",
        secrets=[place for place in places if place and place.exists()],
        cluster=args.cluster,
        _processes=processes,
    )


def _request(args: argparse.Namespace, selection: Selection) -> "GradeRequest":
    from grader.batch.plan import GradeRequest

    return GradeRequest(
        path=args.path,
        out=args.out,
        selection=selection,
        files={"roster": args.roster, "overrides": args.overrides},
        students=args.student,
        confirmed=args.confirm,
        reveal=args.reveal,
        replace=args.replace,
        sandboxed=not args.no_sandbox,
        marks=args.marks,
    )
