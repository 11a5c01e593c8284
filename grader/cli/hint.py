"""`eigengrade hint ID`: one more hint each time, for the part that is failing."""

import argparse
from pathlib import Path

from grader.cli import options
from grader.course.model import WHOLE_EXERCISE, Exercise, Selection
from grader.course.parts import parts
from grader.errors import UserError
from grader.output.advice import next_step_in
from grader.output.hints import part_of
from grader.output.terminal.statement_view import print_markdown
from grader.record import ExerciseResult, redact
from grader.workspace.hints import first_unfinished, next_hints
from grader.workspace.place import command, handed_out, work_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_exercise(parser)
    parser.add_argument(
        "part", metavar="PART", nargs="?", help="a function, theorem, section or question; default: the one to fix next"
    )


def run(args: argparse.Namespace) -> int:
    selection = handed_out(options.open_course(args), [args.id])
    paragraphs = _reply(args, selection)
    print()
    print_markdown("\n\n".join(paragraphs))
    return 0


def _reply(args: argparse.Namespace, selection: Selection) -> list[str]:
    (exercise,) = selection.exercises
    hinted = exercise.hints_by_part()
    if not hinted:
        return ["This exercise has no hints."]
    if WHOLE_EXERCISE in hinted:
        return _hints(exercise, WHOLE_EXERCISE)
    if args.part:
        if args.part not in hinted:
            raise UserError(f"{exercise.id} has no hints for `{args.part}`. Choose from: {', '.join(hinted)}.")
        return _hints(exercise, args.part)
    try:
        folder = work_folder(selection.course, args.course is not None)
    except UserError:  # there is no work to go by
        return _hints(exercise, first_unfinished(exercise))
    result = _checked(selection, folder)
    if not result.attempted or not result.checks or result.is_in_doubt:
        return _hints(exercise, first_unfinished(exercise))
    if not (step := next_step_in(result)):
        return ["No public check is failing. Hidden checks try other inputs.", _other_parts(exercise)]
    part = step.check and part_of(step.check, exercise)
    if part is None:
        return _hints(exercise, first_unfinished(exercise))
    if part not in hinted:
        return [f"Work on `{part}` next. It has no hints.", _other_parts(exercise)]
    return _hints(exercise, part)


def _checked(selection: Selection, folder: Path) -> ExerciseResult:
    """Run the public checks, as `check` does."""
    from grader.api import Grader
    from grader.workspace.checking import Checker

    with Grader(selection.course, jobs=1, hidden=False, sandbox="if possible") as grader:
        record, _ = Checker(grader, selection, folder).check()
    (result,) = redact(record).exercises
    return result


def _hints(exercise: Exercise, part: str) -> list[str]:
    hinted = exercise.hints_by_part()
    seen, total = next_hints(exercise, part), len(hinted[part])
    return [
        *([f"For {parts(exercise).get(part, part)}:"] if part != WHOLE_EXERCISE else []),
        *(f"**Hint {number} of {total}.**\n{hint}" for number, hint in enumerate(seen, 1)),
        "Ask again for the next one." if len(seen) < total else "That was the last one.",
        *([_other_parts(exercise)] if len(hinted) > 1 else []),
    ]


def _other_parts(exercise: Exercise) -> str:
    names = ", ".join(f"`{name}`" for name in exercise.hints_by_part())
    return f"To choose the part, run `{command()} hint {exercise.id} PART`, with one of {names}."
