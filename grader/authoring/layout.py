"""Find what is wrong with an exercise's files by reading them, without running any check."""

import ast
import pkgutil
import warnings
from collections import Counter
from collections.abc import Iterator

from grader.course import solutions
from grader.course.model import HIDDEN_CHECKS, PUBLIC_CHECKS, WORKED, Course, Exercise
from grader.course.package_files import MAX_MODULES
from grader.formats.cells import question_names
from grader.formats.packages import ImportGraph, module_name, package_part
from grader.formats.written import read_sheet, written_answers
from grader.sandbox import GROUPS
from grader.workspace.public import parse, public_paths

EQUIVALENT_FILE = "equivalent.yaml"


def problems(course: Course, exercise: Exercise) -> Iterator[str]:
    """Yield each problem. Raise UserError for a file that is not valid Python, or that a handout would refuse."""
    public_paths(course, exercise)
    for path in exercise.reference().values():
        if path.name not in exercise.file_names():
            yield f"it has a reference {path.name}, but no stub of that name."
    yield from _package_faults(exercise)
    yield from _tests_never_run(exercise)
    yield from _forbidden_names(exercise)
    yield from _question_faults(exercise)
    if exercise.theorems:
        from grader.judge.proofs import theorem_faults

        yield from theorem_faults(exercise.theorems, exercise.facts)


def unread_solutions(exercise: Exercise) -> list[str]:
    """The files among the solutions that nothing reads, such as a `mistakes.yml`."""
    folder = exercise.solution_folder
    read = {
        *solutions.reference_paths(exercise).values(),
        folder / "mistakes.yaml",
        folder / EQUIVALENT_FILE,
        folder / WORKED,
    }
    read |= {path for paths in solutions.alternative_paths(exercise).values() for path in paths.values()}
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path not in read)
    return sorted(name.as_posix() for name in names if not name.name.startswith(".") and name.suffix != ".pyc")


def unloaded_folders(course: Course) -> list[str]:
    """Folders that have checks but are no exercise, for want of an `exercise.yaml`."""
    checks = [path for name in (PUBLIC_CHECKS, HIDDEN_CHECKS) for path in course.root.glob(f"exercises/*/{name}")]
    return sorted({path.parent.name for path in checks} - course.exercises.keys())


def _package_faults(exercise: Exercise) -> Iterator[str]:
    if not (package := exercise.package_files()):
        return
    if len(package.stubs()) > MAX_MODULES:
        yield f"its package has more than the limit of {MAX_MODULES:,} Python files."
    checks = (PUBLIC_CHECKS, HIDDEN_CHECKS)
    for path in package.stubs().values():
        if path.name in checks:
            yield f"{path} lies in the package, so students get it and it is never run. Move it to {exercise.folder}."


def _question_faults(exercise: Exercise) -> Iterator[str]:
    if exercise.notebook:
        yield from _cell_faults(exercise)
    if not exercise.has_sheet:
        return
    sheet = exercise.sheet()
    headed = {section.question for section in read_sheet(sheet.stub, sheet).sections}
    answered = written_answers(sheet.stub, sheet)
    for name, question in exercise.questions.items():
        for item in (item for item, each in question.rubric.items() if not each.text.strip()):
            yield f"the item {item} of the question {name} needs a `text`, which tells markers what earns its points."
        if name not in headed:
            yield f"{exercise.id}.md has no heading `## {name}`. Add it, or delete the file to have one made."
        elif name in answered:
            yield f"its untouched {exercise.id}.md would count as an answer to {name}. Quote the prompt as it is."


def _cell_faults(exercise: Exercise) -> Iterator[str]:
    path = exercise.stubs()[".py"]
    asked = question_names(solutions.notebook_cells(path)).values()
    for name in sorted(exercise.questions.keys() - asked):
        yield f"the question {name} has no cell in {path.name} that is marked by hand, so nobody can answer it."
    for name in sorted(asked - exercise.questions.keys()):
        yield f"{path.name} has a cell that is marked by hand, but no marker gets it. Add the question {name}."


def _tests_never_run(exercise: Exercise) -> Iterator[str]:
    modules = {path: parse(path) for path in sorted(exercise.folder.glob("[!.]*.py"))}
    imported = {node.module for tree in modules.values() for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    imported.update(exercise.import_names())
    for path, tree in modules.items():
        if path.name in (PUBLIC_CHECKS, HIDDEN_CHECKS):
            for body in [tree.body, *(node.body for node in tree.body if isinstance(node, ast.ClassDef))]:
                for name, count in Counter(_test_names(body)).items():
                    if count > 1:
                        yield f"{path.name} defines {name} {count} times, so only the last is run. Rename the others."
        elif "test" in path.stem.split("_") and path.stem not in imported and _test_names(tree.body):
            yield f"the tests in {path.name} are never run. Move them to {PUBLIC_CHECKS} or {HIDDEN_CHECKS}."


def _test_names(body: list[ast.stmt]) -> list[str]:
    return [name for name in _defined(body) if name.lower().startswith("test")]


def _defined(body: list[ast.stmt]) -> list[str]:
    return [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]


def _forbidden_names(exercise: Exercise) -> Iterator[str]:
    for name in sorted({call for calls in exercise.forbidden.values() for call in calls}):
        if not _is_forbiddable(name):
            yield f"`forbidden` names {name}, which is neither a group nor a dotted name such as numpy.linalg.eigh."
    defined = [
        each
        for key, tree in _parsed_reference(exercise).items()
        for name in _defined(tree.body)
        for each in (name, f"{module_name(key)}.{name}")
    ]
    for name in sorted(exercise.forbidden.keys() - {"*", *defined}):
        yield f"`forbidden` is keyed by {name}, which the reference doesn't define."


def _parsed_reference(exercise: Exercise) -> dict[str, ast.Module]:
    """The reference's modules that the checks can lead to. Raises UserError for one that is not valid Python."""
    paths = solutions.reference_paths(exercise)
    if exercise.package:
        files = package_part(solutions.reference(exercise))
        reached = ImportGraph(files).reached(exercise.imports_of_checks(hidden=True))
        paths = {each.path: paths[each.path] for each in reached.values()}
    return {key: parse(path) for key, path in paths.items() if path.suffix == ".py"}


def _is_forbiddable(name: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):  # a library's own, on import
            return name in GROUPS or callable(pkgutil.resolve_name(name if "." in name else f"builtins.{name}"))
    except (ImportError, AttributeError, ValueError):
        return False
