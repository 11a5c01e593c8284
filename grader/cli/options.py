"""Options that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from grader.errors import UserError
from grader.machine import usable_cores

TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.course.model import Course, Selection


def add_course(parser: argparse.ArgumentParser) -> None:
    """Add --course."""
    parser.add_argument(
        "--course", type=Path, metavar="DIR", help="default: the course you stand in, else the built-in one"
    )


def add_exercise(parser: argparse.ArgumentParser) -> None:
    """Add the ID of one exercise, and --course."""
    parser.add_argument("id", metavar="ID", help="the exercise; `list` names them")
    add_course(parser)


def add_selection(parser: argparse.ArgumentParser) -> None:
    """Add --course, and the options that choose exercises."""
    add_course(parser)
    parser.add_argument("--exercise", action="append", default=[], metavar="ID", help="only this one; repeatable")
    parser.add_argument("--assignment", metavar="NAME", help="the exercises and points of this assignment")
    parser.add_argument("--all", action="store_true", help="every exercise of the course")


def add_jobs(parser: argparse.ArgumentParser) -> None:
    """Add --jobs."""
    cores = usable_cores()
    parser.add_argument("--jobs", type=positive, default=cores, metavar="N", help="workers; default: one a core")


def positive(text: str) -> int:
    """An argument type for a whole number from 1 up."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def open_course(args: argparse.Namespace, *, graded: Path | None = None, handouts: bool = True) -> Course:
    """Load the course that the options name, and say which it is."""
    from grader.course.loading import find_course, load_course

    root = find_course(args.course, graded=graded, handouts=handouts)
    require_legible(root)
    course = load_course(root)
    print(f"Course: {course.title} ({course.root})", flush=True)
    return course


def require_legible(path: Path) -> None:
    """Refuse a path that is not valid UTF-8, since results and digests hold some paths as text."""
    name = str(path.resolve())
    if (legible := name.encode(errors="replace").decode()) != name:
        raise UserError(f"The name {legible} is not valid UTF-8. Rename it.")


def selection(args: argparse.Namespace, course: Course, exercise_ids: Sequence[str] = ()) -> Selection:
    """The exercises that the options choose, with any that were named as arguments."""
    from grader.course.loading import select

    return select(course, [*exercise_ids, *args.exercise], args.assignment, args.all)
