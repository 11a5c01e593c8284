"""The kit: a launcher, the engine and the teacher's versions. With it, Eigengrade runs where it isn't installed."""

import sys
from importlib import metadata
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

import grader
from grader.course.model import DEFAULT_LIBRARIES, HANDOUT_COURSE, Course
from grader.digests import NOT_ENGINE
from grader.errors import UserError
from grader.files import course_files, shipped
from grader.formats.python_source import scan
from grader.sandbox import top_module
from grader.workspace.trees import Tree, read_tree, template, under

LAUNCHER = "eigengrade.py"
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def kit(course: Course, part: Tree | None = None) -> Tree:
    """The kit's files, for running the whole course or this part of it. They hold nothing of any course."""
    if part is None:
        part = {name: path.read_bytes() for name, path in course_files(course.root).items() if name.endswith(".py")}
    engine = read_tree(Path(grader.__file__).parent, leave_out=NOT_ENGINE)
    engine |= under("reports", read_tree(shipped("reports")))
    versions = {"requirements.txt": _pins(course, part).encode(), "python-version": f"{PYTHON}\n".encode()}
    return {LAUNCHER: template(LAUNCHER)} | under(HANDOUT_COURSE, under("engine/grader", engine) | versions)


def _pins(course: Course, files: Tree) -> str:
    """All that the engine, the checks and the students need, directly or not, at the versions installed here."""
    try:
        waiting = _needs("eigengrade")
    except metadata.PackageNotFoundError:
        raise UserError("This copy of Eigengrade only checks and grades. Use the installed one for this.") from None
    waiting += [Requirement(name) for name in _distributions(course, files)]
    pins: dict[str, str] = {}
    for need in waiting:  # grows as we go
        name = canonicalize_name(need.name)
        if name in pins and (need.marker or ";" not in pins[name]):
            continue
        try:
            wanted = f"=={Version(metadata.version(name)).public}"
            waiting += _needs(name, need.extras)
        except metadata.PackageNotFoundError:
            wanted = str(need.specifier)  # only another system needs it
        pins[name] = f"{name}{wanted}" + (f" ; {need.marker}" if need.marker else "")
    return "".join(f"{pins[name]}\n" for name in sorted(pins))


def _needs(distribution: str, extras: set[str] | None = None) -> list[Requirement]:
    needs = []
    for need in map(Requirement, metadata.requires(distribution) or ()):
        if need.marker is None or "extra" not in str(need.marker):
            needs.append(need)
        elif any(need.marker.evaluate({"extra": extra}) for extra in extras or ()):
            need.marker = None
            needs.append(need)
    return needs


def _distributions(course: Course, files: Tree) -> list[str]:
    """What to install for the modules that checks and students import, beyond those that the engine needs anyway."""
    listed = set(map(top_module, course.libraries))
    modules = listed | _imported_by_checks(course, files)
    modules = modules.difference(sys.stdlib_module_names, DEFAULT_LIBRARIES, ["grader", "pytest"])
    if not modules:
        return []
    providers = metadata.packages_distributions()  # slow: it reads the list of files of all that is installed
    if missing := sorted((modules & listed) - providers.keys()):
        raise UserError(f"course.yaml lists the library `{missing[0]}`, which is not installed here. Install it.")
    return [name for module in sorted(modules) for name in providers.get(module, ())]


def _imported_by_checks(course: Course, files: Tree) -> set[str]:
    """The modules, such as Hypothesis, that the checks and their helpers import from outside the course."""
    sources = {PurePosixPath(name): content for name, content in files.items() if name.endswith(".py")}
    own = {*course.exercises, *(part for path in sources for part in path.with_suffix("").parts)}
    checks = (path for path in sources if path.parts[0] != "solutions" and path.stem not in course.exercises)
    imports = (each for path in checks for each in scan(sources[path].decode(errors="replace")).imports)
    return {each.module.partition(".")[0] for each in imports if not each.level} - own
