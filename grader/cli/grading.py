"""`eigengrade grade`: checks the places that its options name, and sets the run going."""

import argparse
import errno
import sys
from contextlib import closing
from typing import TYPE_CHECKING

from grader.batch.last_run import LastRun, read_last_run
from grader.batch.output_folder import OutputFolder
from grader.batch.result_cache import ResultCache
from grader.cli import options
from grader.course.model import Course, Selection
from grader.errors import UserError
from grader.workers.pool import Executor, Pool
from grader.workers.worker import JudgeSettings

if TYPE_CHECKING:
    from grader.batch.plan import Request


def grade(args: argparse.Namespace, pool: Pool) -> int:
    course = options.open_course(args, graded=args.path, handouts=False)
    selection = options.selection(args, course)
    _check_places(args, course)
    if sys.platform != "linux" and not (args.no_sandbox or args.cluster):
        from grader.cli.docker import refusal

        raise UserError(refusal(args, course))
    try:
        return _grade(args, selection, pool)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise UserError(f"{error.strerror}. Make room, and run the same command to go on from here.") from None


def _grade(args: argparse.Namespace, selection: Selection, pool: Pool) -> int:
    with OutputFolder(args.out) as folder, ResultCache(folder.private / "results.log") as result_cache:
        for path in filter(None, (args.roster, args.overrides)):
            if folder.owns(path):
                raise UserError(f"{path} is written anew by each run. Make a copy under another name, and give that.")
        memory = read_last_run(folder.private)
        with closing(_executor(args, selection.course, memory, pool)) as executor:
            if executor is pool and not result_cache:
                pool.prepare()  # there is work for certain, so its imports may run beside ours
            from grader.batch.run import grade_class

            return grade_class(_request(args, selection), memory, folder, result_cache, executor)


def _check_places(args: argparse.Namespace, course: Course) -> None:
    """Submissions and the course are only read, so the output may not lie in them."""
    out = args.out.resolve()
    if not args.path.exists():
        raise UserError(f"{args.path} doesn't exist. Name a folder or zip of submissions.")
    for path in filter(None, (args.path, args.roster, args.overrides)):
        options.require_legible(path)
    if out.is_relative_to(args.path.resolve()):
        raise UserError(f"--out {args.out} lies inside the work to be graded, {args.path}. Choose a folder outside it.")
    for name in ("exercises", "solutions"):
        if out.is_relative_to((course.root / name).resolve()):
            raise UserError(f"--out {args.out} lies inside the course's {name}. Choose a folder outside them.")


def _executor(args: argparse.Namespace, course: Course, memory: LastRun, pool: Pool) -> Executor:
    remembered = [place for each in memory.files.values() for place in each.places(args.out)]
    places = [args.path, args.out, args.roster, args.overrides, *remembered]
    settings = JudgeSettings(
        course,
        sandbox="off" if args.no_sandbox else "required",
        secrets=[place.resolve() for place in places if place and place.exists()],
    )
    if args.cluster:
        from grader.workers.dask import Cluster

        return Cluster(args.cluster, settings)
    pool.configure(settings)
    return pool


def _request(args: argparse.Namespace, selection: Selection) -> "Request":
    from grader.batch.plan import Request

    return Request(
        path=args.path,
        out=args.out,
        selection=selection,
        files={"roster": args.roster, "overrides": args.overrides},
        students=args.student,
        confirmed=args.confirm,
        reveal=args.reveal,
        replace=args.replace,
        sandboxed=not args.no_sandbox,
    )
