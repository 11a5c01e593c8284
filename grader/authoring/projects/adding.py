"""Write a project's package into a course as a stub and a reference, and each test file as an exercise."""

import json
import posixpath
import re
import sys
from collections import Counter
from pathlib import Path

from msgspec import Struct

from grader.authoring.projects.reading import Project
from grader.authoring.projects.stubbing import stub_of
from grader.course.loading import check_exercise_id
from grader.course.model import PUBLIC_CHECKS, Course
from grader.errors import UserError
from grader.files import write_file
from grader.formats.packages import INIT, absolute, is_importable, with_parents
from grader.submissions.matching.package_copies import is_test
from grader.submissions.names import listing

Tree = dict[str, bytes]  # by path in the course

_FROM = re.compile(r"^([ \t]*(?:from|import)[ \t]+)([\w.]+)", re.MULTILINE)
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
    for exercise_id, test_file in exercises.items():
        own = _exercise(project, test_file, names)
        files |= {f"exercises/{exercise_id}/{each}": content for each, content in own.items()}
    _refuse_what_is_there(course, [*exercises, *names], project.prefix)
    for each, content in files.items():
        write_file(course.root / each, content)
    if idle := [each for each in needs if not needs[each]]:
        remarks.append(f"Left out, as importing none of the project's code: {listing(idle, 30)}.")
    known = {*sys.stdlib_module_names, *(each.partition(".")[0] for each in course.libraries)}
    if libraries := sorted(project.other_imports(set(names)) - known):
        remarks.append(f"The code imports {listing(libraries, 30)}. List those that it needs under `libraries`.")
    return Added(exercises, listing([f"exercises/{project.prefix}{each}" for each in names], 5), remarks)


def _ids(name: str, test_files: list[str], taken: list[str]) -> dict[str, str]:
    """An id for each test file: from its name, and where that is not enough from its folders too."""

    def words(path: str) -> str:
        parts = re.findall(r"[^\W_]+", path.removesuffix(".py").lower())
        return "_".join([name, *(each for each in parts if each not in ("test", "tests"))])

    short = Counter(words(posixpath.basename(each)) for each in test_files)
    ids: dict[str, str] = {}
    for each in test_files:
        wanted = words(posixpath.basename(each))
        wanted = wanted if short[wanted] == 1 else words(each)
        options = (wanted, *(f"{wanted}_{number}" for number in range(1, len(test_files) + 2)))
        ids[next(option for option in options if option not in ids and option not in taken)] = each
    return ids


def _package(project: Project, names: list[str]) -> tuple[Tree, list[str]]:
    """The stub with its data and the reference, and a remark on each file that could not be made a stub."""
    files: Tree = {}
    remarks = []
    for path in project.paths:
        key = path.removeprefix(project.prefix)
        if not path.startswith(project.prefix) or is_test(path) or key.split("/")[0].removesuffix(".py") not in names:
            continue
        if not path.endswith(".py"):
            files[f"exercises/{path}"] = project.read(path)
        elif is_importable(key):
            try:
                files[f"exercises/{path}"] = _encoded(stub_of(project.texts[path]))
                files[f"solutions/{path}"] = _encoded(project.texts[path])
            except (SyntaxError, ValueError):
                remarks.append(f"Left out, as it is not valid Python: {path}.")
    return files, remarks


def _exercise(project: Project, test_file: str, names: list[str]) -> Tree:
    """One exercise's files: the test file as its public checks, with the helpers, fixtures and data that it names."""
    helpers = project.helpers(test_file)

    def outside(module: str) -> str:
        """A helper must not lie in the package, where it would be the student's to change."""
        top, dot, rest = module.partition(".")
        path = module.replace(".", "/")
        is_among_tests = is_test(f"{path}/") or is_test(f"{path}.py")
        return f"{top}_checks{dot}{rest}" if top in names and is_among_tests else module

    def moved(path: str) -> str:
        package = project.package_of(path)
        return _FROM.sub(lambda found: found[1] + outside(absolute(found[2], package)), project.texts[path])

    texts = {PUBLIC_CHECKS: moved(test_file)}
    if conftests := project.conftests(test_file):
        texts["conftest.py"] = "\n\n".join(map(moved, conftests))
    for module, path in helpers.items():
        *parents, own = (each.replace(".", "/") for each in with_parents(outside(module)))
        texts = {f"{each}/{INIT}": "" for each in parents} | texts
        texts[f"{own}/{INIT}" if path.endswith(INIT) else f"{own}.py"] = moved(path)
    data = _data(project, test_file, "\n".join(texts.values()))
    settings = [
        f"# from {test_file}",
        f"title: {json.dumps(_title(test_file), ensure_ascii=False)}",
        f"package: {names[0] if len(names) == 1 else json.dumps(names)}",
        *([f"files: {json.dumps(list(data), ensure_ascii=False)}"] if data else []),
    ]
    texts["exercise.yaml"] = "\n".join([*settings, ""])
    return {name: _encoded(text) for name, text in texts.items()} | data


def _data(project: Project, test_file: str, code: str) -> Tree:
    """The files beside a test file, or in a folder beside it, that its code names."""
    folder = posixpath.dirname(test_file)
    beside = (each for each in project.paths if each.startswith(folder and f"{folder}/") and not each.endswith(".py"))
    named = (each for each in beside if re.search(rf"""["'/]{re.escape(posixpath.basename(each))}["']""", code))
    return {posixpath.relpath(each, folder or "."): project.read(each) for each in named}


def _title(test_file: str) -> str:
    stem = posixpath.basename(test_file).removesuffix(".py").removeprefix("test_").removesuffix("_test")
    return stem.replace("_", " ").capitalize() or test_file


def _encoded(text: str) -> bytes:
    return _CODING.sub(r"\1utf-8", text).encode()


def _refuse_what_is_there(course: Course, names: list[str], prefix: str) -> None:
    used = {name for each in course.exercises.values() for name in (each.id, *each.import_names())}
    for name in names:
        places = (course.root / side / inner for side in ("exercises", "solutions") for inner in ("", prefix))
        if name in used or any((each / name).exists() or (each / f"{name}.py").exists() for each in places):
            raise UserError(f"The course has `{name}` already. Remove it, or choose another id; nothing was changed.")
