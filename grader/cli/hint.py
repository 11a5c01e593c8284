"""`eigengrade hint ID`: one more hint each time."""

import argparse

from grader.cli import options
from grader.output.terminal.statement_view import print_markdown
from grader.workspace.hints import next_hints
from grader.workspace.place import handed_out


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the exercise; `list` names them")
    options.add_course(parser)


def run(args: argparse.Namespace) -> int:
    (exercise,) = handed_out(options.open_course(args), [args.id]).exercises
    hints, total = next_hints(exercise), len(exercise.hints)
    parts = [f"**Hint {number} of {total}.**\n{hint}" for number, hint in enumerate(hints, 1)]
    if len(hints) < total:
        parts.append("Ask again for the next one.")
    else:
        parts.append("That was the last one." if hints else "This exercise has no hints.")
    print()
    print_markdown("\n\n".join(parts))
    return 0
