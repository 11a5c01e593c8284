"""`eigengrade handout DIR`: a workspace for students."""

import argparse
from pathlib import Path

from grader.cli import options
from grader.course.model import HANDOUT_COURSE, PERSONAL, PUBLIC_CHECKS, Selection
from grader.output.terminal.console import Line, print_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new folder, or a workspace to bring up to date")
    options.add_selection(parser)


def run(args: argparse.Namespace) -> int:
    from grader.workspace.handout import write_handout

    selection, changes = write_handout(options.selection(args, options.open_course(args, handouts=False)), args.folder)
    count = len(selection.exercises)
    lines = [f"{args.folder} is a workspace with {count} exercise{'s' * (count != 1)}."]
    if shared := [name for name in changes.written if _is_shared_code(name, selection)]:
        lines.append("Students can read these, which the public checks use. Keep solutions out of them:")
        lines += [f"  {name.removeprefix(HANDOUT_COURSE + '/')}" for name in shared]
    if changes.kept:
        lines.append(f"Kept as they are, since someone changed them: {', '.join(changes.kept)}.")
    if removed := [name for name in changes.removed if not name.startswith(HANDOUT_COURSE)]:
        lines.append(f"Removed, untouched and no longer handed out: {', '.join(removed)}.")
    lines.append("Next: publish the folder, or go there and run `eigengrade check`.")
    print_lines([Line(text) for text in lines])
    return 0


def _is_shared_code(name: str, selection: Selection) -> bool:
    """Modules that the author may not think of as public: a conftest.py, and what the checks import."""
    path = Path(name)
    expected = path.name in (PUBLIC_CHECKS, PERSONAL) or path.stem in selection.course.exercises
    packages = (files for each in selection.exercises if (files := each.package_files()))
    source = selection.course.root.joinpath(*path.parts[1:])
    expected = expected or any(
        source.is_relative_to(each.stub_root / name) or source == each.stub_root / f"{name}.py"
        for each in packages
        for name in each.names
    )
    return path.is_relative_to(Path(HANDOUT_COURSE, "exercises")) and path.suffix == ".py" and not expected
