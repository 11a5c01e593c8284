"""The public half of a course. It is built up from what students need, never cut down from the whole."""

import ast
from pathlib import Path

import yaml

from grader.course import solutions
from grader.course.model import (
    HIDDEN_CHECKS,
    PERSONAL,
    PUBLIC_CHECKS,
    TESTED_MODULES,
    Course,
    Exercise,
    Selection,
)
from grader.course.pictures import illustrations
from grader.course.yamlfile import LOADER
from grader.errors import UserError
from grader.formats.packages import ImportGraph, package_part, plugin_imports
from grader.formats.python_source import parsed_imports
from grader.text import decode
from grader.workspace.stubs import stub_files
from grader.workspace.trees import Tree, under

CONFTEST = "conftest.py"


def public_course(selection: Selection) -> Tree:
    """The files of the public course, from `exercises/` down, apart from the baselines."""
    course = selection.course
    files = {"exercises/course.yaml": course_yaml(selection)}
    for exercise in selection.exercises:
        for path in public_paths(course, exercise):
            files[path.relative_to(course.root).as_posix()] = path.read_bytes()
        files |= under(f"exercises/{exercise.id}", stub_files(exercise))
        files[f"exercises/{exercise.id}/exercise.yaml"] = _public_yaml(exercise)
        if modules := _tested_modules(exercise):
            files[f"exercises/{exercise.id}/{TESTED_MODULES}"] = "".join(f"{each}\n" for each in modules).encode()
    return files


def _tested_modules(exercise: Exercise) -> list[str]:
    """The given modules that the checks lead to. They tell a workspace which exercises of a package are begun."""
    stubs = package_part(solutions.stub(exercise))
    return list(ImportGraph(stubs).reached(exercise.imports_of_checks(hidden=True)))


def course_yaml(selection: Selection) -> bytes:
    """The public `course.yaml`: the chosen exercises, without the seed."""
    course, ids = selection.course, [exercise.id for exercise in selection.exercises]
    spec: dict[str, object] = {"title": course.title, "key": course.key, "order": ids, "libraries": course.libraries}
    if course.unverified_proofs != "human":
        spec["unverified_proofs"] = course.unverified_proofs
    if selection.assignment:
        title = course.assignments[selection.assignment].title
        points = {exercise_id: selection.points(exercise_id) for exercise_id in ids}
        spec["assignments"] = {selection.assignment: {"title": title, "exercises": points}}
    return yaml.dump(spec, Dumper=_CourseDumper, allow_unicode=True, sort_keys=False).encode()


class _CourseDumper(yaml.SafeDumper):
    """Writes None as nothing at all, since a course's reader takes `null` for text."""


_CourseDumper.add_representer(type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", ""))


def _public_yaml(exercise: Exercise) -> bytes:
    """`exercise.yaml` without its comments, and with only the total of each rubric: both may give an answer away."""
    node = yaml.compose(decode((exercise.folder / "exercise.yaml").read_bytes()), LOADER)
    assert node is not None  # the course loaded
    if exercise.questions:
        questions = {
            name: {"prompt": each.prompt, "rubric": {"total": {"points": each.points}}}
            for name, each in exercise.questions.items()
        }
        public = yaml.compose(yaml.safe_dump(questions, sort_keys=False), LOADER)
        node.value = [(key, public if key.value == "questions" else value) for key, value in node.value]
    return yaml.serialize(node, Dumper=yaml.BaseDumper, allow_unicode=True, width=10_000, encoding="utf-8")


def public_paths(course: Course, exercise: Exercise) -> list[Path]:
    """The files that students get as they are. Raises UserError if one of them is secret."""
    folders = [exercise.folder, exercise.folder.parent]
    code = [exercise.folder / PERSONAL]
    if (exercise.folder / PUBLIC_CHECKS).is_file():
        code += [exercise.folder / PUBLIC_CHECKS, *(folder / CONFTEST for folder in folders)]
    code = [path for path in code if path.is_file()]
    for path in code:  # grows as we go
        code += [module for module in _imported(path, folders, course) if module not in code]
    names = [*exercise.files, *(picture.name for picture in illustrations(exercise))]
    package = files.files_in(files.stub_root).values() if (files := exercise.package_files()) else ()
    paths = [*exercise.stubs().values(), *package, *(exercise.folder / name for name in names), *code]
    for path in paths:
        real = path.resolve()
        has_rubrics = real == (exercise.folder / "exercise.yaml").resolve() and bool(exercise.questions)
        if (
            has_rubrics
            or real.name in (HIDDEN_CHECKS, "course.yaml")
            or real.is_relative_to((course.root / "solutions").resolve())
        ):
            raise UserError(
                f"The public part of {exercise.id} uses {real}, which students must not get. "
                "Move what it needs to a file of its own."
            )
    return paths


def _imported(path: Path, folders: list[Path], course: Course) -> list[Path]:
    """The course's own modules that a file imports, anywhere in its code."""
    found: list[Path] = []
    imports = [*parsed_imports(parse(path).body), *plugin_imports(decode(path.read_bytes()))]
    for level, name in [(each.level, name) for each in imports for name in each.dotted_names]:
        parts = name.split(".")
        if not level and any(parts[0] in each.import_names() for each in course.exercises.values()):
            continue  # the student's module
        for folder in [path.parents[level - 1]] if level else folders:
            if files := _module_files(folder, parts):
                found += files
                break
    return [file for file in dict.fromkeys(found) if file.is_relative_to(folders[-1])]


def parse(path: Path) -> ast.Module:
    """Parse an author's module. Unlike a student's, it must be valid as a whole."""
    try:
        return ast.parse(decode(path.read_bytes()))
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None


def _module_files(folder: Path, parts: list[str]) -> list[Path]:
    """The files that Python runs on the way to a dotted name."""
    files = []
    for part in parts:
        package, module = folder / part / "__init__.py", folder / f"{part}.py"
        if package.is_file():
            files.append(package)
        elif module.is_file():
            return [*files, module]
        folder /= part
    return files
