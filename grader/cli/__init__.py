"""The `eigengrade` command. Each subcommand is a module here, with `add_arguments(parser)` and `run(args)`."""

from __future__ import annotations

import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from grader import __version__
from grader.errors import GraderFault, UserError
from grader.machine import ONE_THREAD

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse

COMMANDS = {
    "list": "list the course's exercises",
    "show": "print an exercise's statement",
    "hint": "give the next hint for what is failing in an exercise",
    "solution": "print an exercise's worked solution, from the whole course",
    "handout": "write a workspace for students",
    "check": "run the public checks on the workspace that you stand in",
    "rerun": "write a failing public case as a script, to run and debug",
    "pack": "write the zip to hand in",
    "submit": "hand in to the course's site, and print the result",
    "grade": "grade a class with all checks, and write marks and reports",
    "serve": "run the site where students work and hand in",
    "site": "invite people to the site, export its marks, or back it up",
    "bundle": "package the course for another platform",
    "init": "make a private copy of the course, with a new seed",
    "new": "add a working exercise to edit",
    "import": "turn an nbgrader course into one of these",
    "validate": "show that the course is sound",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    arguments = [*(sys.argv[1:] if argv is None else argv)]  # here, `list` may be the subcommand's module
    os.environ.update(ONE_THREAD)  # before NumPy loads
    gc.set_threshold(50_000)  # imports and records are many small objects that all stay alive
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        args = _parser(arguments[0] if arguments else "").parse_args(arguments)
        return int(args.run(args))
    except KeyboardInterrupt:
        return _stop(130, "interrupted.")
    except UserError as error:
        return _stop(2, str(error))
    except GraderFault as error:
        return _stop(3, f"the grader failed: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader, such as `head`, has had enough
        return 141
    except OSError as error:
        return _stop(2, f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
    except Exception:
        sys.excepthook(*sys.exc_info())
        return _stop(3, "this is a fault of the grader. Please report it with the lines above.")
    finally:
        gc.freeze()  # spares the last collection, which takes longer than a short command


def _parser(chosen: str) -> argparse.ArgumentParser:
    from grader.cli.parser import CommandParser

    parser = CommandParser(prog="eigengrade", description="Autograded exercises on eigenvalues and PCA.")
    parser.add_argument("--version", action="version", version=f"eigengrade {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [chosen] if chosen in COMMANDS else COMMANDS:
        summary = COMMANDS[name]
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if name == chosen:
            module = importlib.import_module(f"grader.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _stop(code: int, message: str) -> int:
    print(f"eigengrade: {message}", file=sys.stderr)
    return code
