"""The Docker commands that stand in for `grade` on a system without the sandbox.

Each file keeps its whole path in the container, under `_HOST`. An output folder remembers where the class, the roster
and the overrides were, and so knows them again in the next run and tells them from others of the same name.
"""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath

from grader import cache
from grader.batch.last_run import read_last_run
from grader.batch.output_folder import PRIVATE
from grader.course.model import Course
from grader.digests import digest
from grader.errors import UserError
from grader.integrations.docker import write_build_folder
from grader.machine import usable_cores
from grader.submissions.classes import is_repository_list
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.sources.fetching import FETCHED_AHEAD, fetch_ahead
from grader.submissions.students import named_entry

# /root is closed to other users, which is what confines students where Docker's kernel lacks Landlock.
_HOST = PurePosixPath("/root/host")
_FETCHED = "/root/fetched"
_CACHE_VOLUME = "eigengrade-cache:/root/.cache"  # keeps how the known mistakes behave from one run to the next


def refusal(args: argparse.Namespace, course: Course) -> str:
    """Why nothing was graded, with the same run as two Docker commands."""
    paragraphs = ["Students' code can be confined only on Linux, so nothing was graded."]
    try:
        paragraphs += _docker_advice(args, course)
    except UserError as error:
        paragraphs.append(f"Docker could do it, but for this: {error}")
    if sys.platform == "win32":
        paragraphs.append("WSL2 works without Docker, if Eigengrade is installed on its own disk, not under /mnt/c.")
    return "\n\n".join([*paragraphs, "If you trust the code with all your files, add --no-sandbox instead."])


def _docker_advice(args: argparse.Namespace, course: Course) -> list[str]:
    _require_links_to_stay_inside(course.root)
    folder = write_build_folder(course)
    image = f"eigengrade:{folder.name}"
    options = ["--rm", "--init", "-v", _CACHE_VOLUME, *_mounts(args, course), "-w", str(inside(Path.cwd()))]
    notes = []
    if is_repository_list(named_entry(args.path), Catalogue(course)):
        copies = cache.home() / "repositories" / digest(str(args.path.resolve()))
        fetched = fetch_ahead(args.path, copies)  # here, so that no credential has to enter the container
        options += [*_mount(copies, f"{_FETCHED}:ro"), "-e", f"{FETCHED_AHEAD}={_FETCHED}"]
        problems = [f"  {each.address} {each.problem}." for each in fetched if each.problem]
        count = f"Fetched {len(fetched) - len(problems)} of {len(fetched)} repositories, to be graded within an hour."
        notes.append("\n".join([count, *problems]))
    commands = [
        ["docker", "build", "-t", image, str(folder)],
        ["docker", "run", *options, image, "grade", *_grade_arguments(args, course)],
    ]
    is_windows = sys.platform == "win32"
    join = powershell_line if is_windows else shlex.join
    return [
        *notes,
        f"Start Docker, and run these two commands{' in PowerShell' * is_windows}. The first is slow only once.",
        *(f"  {join(command)}" for command in commands),
    ]


def _grade_arguments(args: argparse.Namespace, course: Course) -> list[str]:
    words = [_argument(args.path), "--out", _argument(args.out), "--course", _argument(course.root)]
    for name, paths in {"roster": [args.roster], "overrides": [args.overrides], "marks": args.marks}.items():
        words += [word for path in paths if path for word in (f"--{name}", _argument(path))]
    for name in ("exercise", "student", "confirm"):
        words += [word for value in getattr(args, name) for word in (f"--{name}", value)]
    if args.assignment:
        words += ["--assignment", args.assignment]
    if args.jobs != usable_cores():
        words += ["--jobs", str(args.jobs)]
    return words + [f"--{name}" for name in ("all", "reveal", "replace") if getattr(args, name)]


def _argument(path: Path) -> str:
    """A path for the container. It is relative where it can be, so that the paths in messages hold outside too."""
    place, here = inside(path.resolve()), inside(Path.cwd())
    return str(place.relative_to(here) if place.is_relative_to(here) else place)


def _mounts(args: argparse.Namespace, course: Course) -> list[str]:
    """Mount the output folder, and read-only whatever else the run reads."""
    out = args.out.resolve()
    named = [path for path in (args.path, course.root, args.roster, args.overrides, *args.marks) if path]
    if missing := [path for path in named if not path.exists()]:  # Docker would make a folder of that name
        raise UserError(f"{missing[0]} doesn't exist.")
    read = {path.resolve() for path in [*named, *_remembered_files(out)]}
    words = _mount(out, str(inside(out)))
    for path in sorted(read):
        if not path.is_relative_to(out) and read.isdisjoint(path.parents):
            words += _mount(path, f"{inside(path)}:ro")
    return words


def _mount(path: Path, target: str) -> list[str]:
    if ":" in str(path).removeprefix(path.drive):
        raise UserError(f"{path} has a colon in its path, which the Finder shows as a slash. Rename it.")
    return ["-v", f"{path}:{target}"]


def _remembered_files(out: Path) -> Iterator[Path]:
    """The roster, overrides and marks that earlier runs were given, and that this one reads again."""
    last_run = read_last_run(out / PRIVATE)
    for known in [*last_run.files.values(), *last_run.markers.files]:
        yield from known.places(out)
        if (path := _outside(known.path)).is_file():
            yield path


def inside(path: PurePath) -> PurePosixPath:
    """Where an absolute path lies in the container. A drive becomes a folder."""
    return _HOST.joinpath(*re.findall(r"[^\\:]+", path.drive), *path.parts[1:])


def _outside(path: str) -> Path:
    """The path on this computer for one that a run stored, in the container or not."""
    drive, root = (r"/(\w)/", r"\1:/") if sys.platform == "win32" else ("/", "/")
    return Path(re.sub(f"^{_HOST}{drive}", root, path))


def _require_links_to_stay_inside(root: Path) -> None:
    """Refuse a link that would lead nowhere in the container, since the checks behind it would silently be left out."""
    paths = [*root.glob("conftest.py"), *root.glob("exercises"), *root.glob("solutions")]
    for path in [*paths, *(each for folder in paths for each in folder.rglob("*"))]:
        if path.is_symlink() and (os.path.isabs(path.readlink()) or not path.resolve().is_relative_to(root)):
            raise UserError(f"{path} is a link that a container can't follow. Put a copy in its place.")


def powershell_line(words: list[str]) -> str:
    """Quote a command for PowerShell. Where double quotes will do, cmd understands it too."""

    def quoted(word: str) -> str:
        if re.fullmatch(r"[-a-z]+", word):
            return word
        if re.search(r'[$`"“”„]', word):
            return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
        return f'"{word}"'

    return " ".join(map(quoted, words))
