"""`eigengrade validate`: whether each exercise is sound."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from grader.cli import options
from grader.workers.pool import Pool
from grader.workers.worker import JudgeSettings

if TYPE_CHECKING:
    from grader.authoring.validation import Findings

_SHOWN = 12  # problems for each exercise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="only these exercises")
    options.add_selection(parser)
    options.add_jobs(parser)
    parser.add_argument(
        "--seeds", type=options.positive, default=5, metavar="N", help="seeds to try right answers on; default: 5"
    )
    parser.add_argument("--mutate", action="store_true", help="also list mutations of the reference that go uncaught")


def run(args: argparse.Namespace) -> int:
    from grader.authoring.layout import unloaded_folders
    from grader.authoring.mutation import mutate_exercise
    from grader.authoring.validation import run_job, validate_exercise, validate_seed

    course = options.open_course(args, handouts=False)
    ids = [exercise.id for exercise in options.selection(args, course, args.ids).exercises]
    for name in unloaded_folders(course):
        print(f"note: exercises/{name} has checks but no exercise.yaml, so it is no part of the course.")
    jobs: list[tuple[Callable[..., Findings], Any]] = []
    for exercise_id in ids:
        jobs.append((validate_exercise, exercise_id))
        jobs += [(validate_seed, (exercise_id, number)) for number in range(1, args.seeds)]
        if args.mutate:
            jobs.append((mutate_exercise, exercise_id))
    per_exercise = len(jobs) // len(ids)
    unsound = 0
    with Pool(JudgeSettings(course, sandbox="if possible"), args.jobs) as pool:
        found = pool.submit(run_job, jobs)
        for start in range(0, len(jobs), per_exercise):
            unsound += not _report([future.result() for future in found[start : start + per_exercise]])
    print(f"{len(ids) - unsound} of {len(ids)} exercises are sound, on {args.seeds} seed{'s' * (args.seeds != 1)}.")
    return 1 if unsound else 0


def _report(parts: list["Findings"]) -> bool:
    from grader.authoring.validation import reordered_pars

    own, *others = parts
    # What is wrong on the course's own seed would only be said again for each of the others.
    problems = own.problems or [*(each for part in others for each in part.problems), *reordered_pars(own, others)]
    summary = "; ".join(part.summary for part in parts if part.summary)
    print(f"{'FAIL' if problems else 'ok  '}  {own.exercise}  {summary}")
    for problem in problems[:_SHOWN]:
        print(f"  - {problem}")
    if len(problems) > _SHOWN:
        print(f"  - and {len(problems) - _SHOWN} more")
    for advice in (advice for part in parts for advice in part.advice):
        print(f"  note: {advice}")
    return not problems
