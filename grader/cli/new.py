"""`eigengrade new ID`: a small working exercise to edit, or exercises from a project and its tests."""

import argparse
from pathlib import Path

from grader.authoring.scaffolding import add_exercise
from grader.cli import options
from grader.course.loading import COURSE_FILE
from grader.course.model import Course
from grader.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the name that checks import, such as row_lengths")
    parser.add_argument(
        "--from",
        dest="project",
        type=Path,
        metavar="DIR",
        help="a finished project: make a stub of its package, and an exercise ID_NAME of each test file",
    )
    options.add_course(parser)


def run(args: argparse.Namespace) -> int:
    course = options.open_course(args, handouts=False)
    if not args.course and not Path.cwd().is_relative_to(course.root):
        raise UserError(f"There is no {COURSE_FILE} here. Start a course first: eigengrade init DIR --empty")
    if args.project:
        return _add_project(course, args.id, args.project)
    for path in add_exercise(course.root, args.id):
        print(f"  {path.relative_to(course.root)}")
    print(f"Edit these, then: eigengrade validate --exercise {args.id}")
    return 0


def _add_project(course: Course, name: str, project: Path) -> int:
    from grader.authoring.projects.adding import add_project

    added = add_project(course, name, project)
    for exercise_id, test_file in added.exercises.items():
        print(f"  exercises/{exercise_id}, from {test_file}")
    for remark in added.remarks:
        print(remark)
    print(f"Read the stub in {added.stub}: only the bodies of functions were taken out. Then: eigengrade validate")
    return 0
