"""`eigengrade check`: its options. Only light imports here, so that the worker starts at once."""

import argparse
from collections.abc import Callable
from pathlib import Path

from grader.cli import options
from grader.workers.processes import Processes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="default: every exercise")
    parser.add_argument("--watch", action="store_true", help="check again on every save")
    parser.add_argument("--report", type=ending(".html"), metavar="FILE", help="also write the result as a page")
    parser.add_argument("--junit", type=ending(".xml"), metavar="FILE", help="also write it as JUnit XML")
    parser.add_argument("--json", type=ending(".json"), metavar="FILE", help="also write it as a record")
    parser.add_argument("--classroom50", action="store_true", help="also write Classroom 50's result.json")
    options.add_selection(parser)


def ending(suffix: str) -> Callable[[str], Path]:
    """An argument type for a file with this suffix, so that `--report answer.py` can't replace an answer."""

    def path(text: str) -> Path:
        if not text.lower().endswith(suffix):
            raise argparse.ArgumentTypeError(f"name a file that ends in {suffix}")
        return Path(text)

    return path


def run(args: argparse.Namespace) -> int:
    with Processes() as processes:
        processes.prepare()
        from grader.cli.checking import check

        return check(args, processes)
