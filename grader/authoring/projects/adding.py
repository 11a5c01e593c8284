"""Write a project's package into a course as a stub and a reference, and each test file as an exercise."""

import os
import posixpath
import re
import sys
from collections import Counter
from pathlib import Path

from msgspec import Struct

from grader.authoring.projects.checks import exercise_files
from grader.authoring.projects.reading import Project
from grader.authoring.projects.stubbing import stub_of
from grader.course.loading import check_exercise_id, load_course
from grader.course.model import Course
from grader.course.package_files import METADATA
from grader.errors import UserError
from grader.files import write_file
from grader.formats.packages import is_importable
from grader.formats.python_source import UNPARSABLE
from grader.text import decode, listing

Tree = dict[str, bytes]  # by path in the course

_LONGEST_ENDING = 60  # of an id, which is a folder's name
_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py")
_METADATA = {"name": r"""\w[\w.-]*(?=["']|\s*\n)""", "version": r"\d[\w.+!]*"}
_READS_METADATA = re.compile(rb"importlib[._]metadata|from importlib import .*metadata")
_COPY_OF_CODE = re.compile(r"\.(?:py[owx]?|ipynb)(?![a-z])", re.IGNORECASE)  # such as `core.py.bak`
_CODING = re.compile(r"\A((?:#[^\n]*\n)?#[^\n]*coding[:=][ \t]*)[\w.-]+")


class Added(Struct):
    """What became of a project."""

    exercises: dict[str, str]  # each one's test file, by id
    stub: str  # where the package's stub lies
    remarks: list[str]


def add_project(course: Course, name: str, path: Path) -> Added:
    """Add the exercises. Nothing is written unless all of it can be."""
    check_exercise_id(name)
    project = Project(path)
    needs = {
        each: project.code_names([each, *project.conftests(each), *project.helpers(each).values()])
        for each in project.test_files
    }
    names = sorted({each for imported in needs.values() for each in imported})
    if not names:
        raise UserError(
            f"{path} has no test file that imports its code. Name the folder from which the tests' imports start, "
            "or the one that has src/."
        )
    exercises = _ids(name, [each for each in needs if needs[each]], names)
    files, remarks = _package(project, names)
    stubs = {each.removeprefix(f"exercises/{project.prefix}").split("/")[0] for each in files if each.endswith(".py")}
    if lacking := [each for each in names if stubs.isdisjoint((each, f"{each}.py"))]:
        raise UserError(" ".join([f"Nothing of {listing(lacking)} is left to make a stub of.", *remarks]))
    for exercise_id, test_file in exercises.items():
        for each, own in exercise_files(project, test_file, names).items():
            files[f"exercises/{exercise_id}/{each}"] = _encoded(own) if isinstance(own, str) else own
    _refuse_what_is_there(course, [*exercises, *names], project.prefix)
    _write(course.root, files)
    if project.oddly_named:
        remarks.append(f"Left out, as not every system allows the name: {listing(map(ascii, project.oddly_named))}.")
    if idle := [each for each in needs if not needs[each]]:
        remarks.append(f"Left out, as importing none of the project's code: {listing(idle, 30)}.")
    known = {*sys.stdlib_module_names, *(each.partition(".")[0] for each in course.libraries)}
    if libraries := sorted(project.other_imports(set(names)) - known):
        remarks.append(f"The code imports {listing(libraries, 30)}. List those that it needs under `libraries`.")
    return Added(exercises, listing([f"exercises/{project.prefix}{each}" for each in names], 5), remarks)


def _write(root: Path, files: Tree) -> None:
    """Add files to a course, and take them out again unless it then loads."""
    new = {path for name in files for path in (root / name, *(root / name).parents) if not os.path.lexists(path)}
    try:
        for name, content in files.items():
            write_file(root / name, content)
        load_course(root)
    except (OSError, UserError) as error:
        for path in sorted(filter(os.path.lexists, new), reverse=True):
            (path.rmdir if path.is_dir() else path.unlink)()
        raise UserError(f"The project doesn't fit into the course, so nothing was changed: {error}") from None


def _ids(name: str, test_files: list[str], taken: list[str]) -> dict[str, str]:
    """An id for each test file: from its name, and where that is not enough from its folders too."""

    def words(path: str) -> str:
        letters = (each if f"a{each}".isidentifier() else "_" for each in path.removesuffix(".py").lower())
        parts = re.findall(r"[^\W_]+", "".join(letters))
        return name + "".join(f"_{each}" for each in parts if each not in ("test", "tests"))[:_LONGEST_ENDING]

    short = Counter(words(posixpath.basename(each)) for each in test_files)
    ids: dict[str, str] = {}
    for each in test_files:
        wanted = words(posixpath.basename(each))
        wanted = wanted if short[wanted] == 1 else words(each)
        options = (wanted, *(f"{wanted}_{number}" for number in range(1, len(test_files) + 2)))
        ids[next(option for option in options if option not in ids and option not in taken)] = each
    return ids


def _package(project: Project, names: list[str]) -> tuple[Tree, list[str]]:
    """The stub with its data and the reference, and a remark on each file that is left out."""
    files: Tree = {}
    remarks = []
    for path in project.paths:
        key = path.removeprefix(project.prefix)
        if (
            not path.startswith(project.prefix)
            or project.is_test(path)
            or key.split("/")[0].removesuffix(".py") not in names
        ):
            continue
        if not path.endswith(".py") and _COPY_OF_CODE.search(posixpath.basename(path)):
            remarks.append(f"Left out, as it may hold the finished code: {path}.")
        elif not path.endswith(".py"):
            files[f"exercises/{path}"] = project.read(path)
        elif is_importable(key):
            try:
                files[f"exercises/{path}"] = _encoded(stub_of(project.texts[path]))
                files[f"solutions/{path}"] = _encoded(project.texts[path])
            except UNPARSABLE:
                remarks.append(f"Left out, as it is not valid Python: {path}.")
    if any(_READS_METADATA.search(content) for path, content in files.items() if path.endswith(".py")):
        files |= _metadata(project, names)
    return files, remarks


def _metadata(project: Project, names: list[str]) -> Tree:
    """What `importlib.metadata` would know of the project if it were installed."""
    settings = "\n".join(decode(project.read(each)) for each in _SETTINGS if each in project.paths)
    found = {key: re.search(rf"""\b{key} *= *["']?({form})""", settings) for key, form in _METADATA.items()}
    name, version = (
        each[1] if each else default for each, default in zip(found.values(), (names[0], "0"), strict=True)
    )
    folder = f"exercises/{project.prefix}{re.sub(r'[-_.]+', '_', name)}-{version}{METADATA}"
    return {f"{folder}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n".encode()}


def _encoded(text: str) -> bytes:
    return _CODING.sub(r"\1utf-8", text).encode()


def _refuse_what_is_there(course: Course, names: list[str], prefix: str) -> None:
    used = {name for each in course.exercises.values() for name in (each.id, *each.import_names())}
    for name in names:
        places = (course.root / side / inner for side in ("exercises", "solutions") for inner in ("", prefix))
        if name in used or any((each / name).exists() or (each / f"{name}.py").exists() for each in places):
            raise UserError(f"The course has `{name}` already. Remove it, or choose another id; nothing was changed.")
