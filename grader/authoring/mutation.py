"""Make small automatic changes to a reference, and find those that no check catches."""

import ast
import copy
import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from grader.authoring.layout import EQUIVALENT_FILE
from grader.authoring.validation import Findings
from grader.course import solutions
from grader.course.model import REFERENCE_KEY, Exercise, Text
from grader.course.yamlfile import read_yaml
from grader.errors import UserError
from grader.formats.packages import ImportGraph, package_part, with_parents
from grader.judge.engine import Judge
from grader.judge.exercise_grader import ExerciseGrader
from grader.record import Source
from grader.submissions.submission import Work
from grader.workspace.public import parse

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_PAIRS = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("mean", "sum"), ("any", "all"), ("var", "std")]
_OPPOSITES = dict([*_PAIRS, *((second, first) for first, second in _PAIRS)])
_DROPPABLE = {"abs", "sqrt", "sort", "sorted", "cumsum"}


class Equivalent(Struct, forbid_unknown_fields=True):
    """An entry of `equivalent.yaml`: a mutant that is as right as the reference."""

    mutant: Text
    reason: Text


def mutate_exercise(judge: Judge, exercise_id: str) -> Findings:
    """Run each mutant of an exercise's reference, and report those that pass and are not listed as equivalent."""
    try:
        return judge.retry_if_sandbox_died(lambda: _mutate(judge, judge.new_exercise_grader(exercise_id)))
    except UserError as error:
        return Findings(exercise_id, [str(error)])


def _mutate(judge: Judge, exercise_grader: ExerciseGrader) -> Findings:
    exercise = exercise_grader.exercise
    files, paths = solutions.reference(exercise), solutions.reference_paths(exercise)
    package = exercise.package_files()
    sharing = judge.course.sharing_a_package_with(exercise)
    keys = _package_files_to_mutate(exercise, sharing, files) if package else files.keys() & {".py"}
    if not keys:
        return Findings(exercise.id)
    path = exercise.solution_folder / EQUIVALENT_FILE
    excused = {each.mutant for each in read_yaml(path, list[Equivalent])} if path.is_file() else set()
    made = {
        f"{key}, {name}" if package else name: (key, text) for key in keys for name, text in mutants(parse(paths[key]))
    }
    survivors = []
    for name, (key, text) in made.items():
        changed = {key: Source(files[key].file, text)}
        # Where exercises share a package, it is enough that one of them catches the mutant.
        others = (judge.exercise_grader(each.id) for each in sharing)
        if all(_passes(each, changed) for each in chain([exercise_grader], others)):
            survivors.append(name)
    findings = Findings(exercise_grader.exercise.id)
    findings.summary = f"{len(made) - len(survivors)} of {len(made)} mutants caught"
    if equivalent := len(excused.intersection(survivors)):
        findings.summary += f", {equivalent} equivalent"
    if unexplained := [name for name in survivors if name not in excused]:
        entries = "".join(
            f"\n    - mutant: {json.dumps(name, ensure_ascii=False)}\n      reason:" for name in unexplained
        )
        advice = f"Add a check for each, or list it with a reason in solutions/{findings.exercise}/{EQUIVALENT_FILE}:"
        findings.problems.append(f"no check catches {len(unexplained)} mutants. {advice}{entries}")
    findings.advice = [f"{EQUIVALENT_FILE} lists what is no survivor: {name}" for name in excused.difference(survivors)]
    return findings


def _passes(exercise_grader: ExerciseGrader, changed: solutions.Files) -> bool:
    work = Work(solutions.reference(exercise_grader.exercise) | changed)
    run = exercise_grader.run(work, key=REFERENCE_KEY, quick=True, figures=False, stop_at_failure=True)
    return all(map(run.passed, exercise_grader.baseline.checks.values()))


def _package_files_to_mutate(exercise: Exercise, sharing: list[Exercise], files: solutions.Files) -> list[str]:
    """The files that students write and the checks lead to, less those that only another exercise's checks name."""

    def named_by(each: Exercise) -> set[str]:
        return {module for name in each.imports_of_checks(hidden=True) for module in with_parents(name)}

    stubs = solutions.stub(exercise)
    elsewhere = {module for each in sharing for module in named_by(each)} - named_by(exercise)
    graph = ImportGraph(package_part(files))
    reached = graph.reached(exercise.imports_of_checks(hidden=True)).items()
    return [each.path for name, each in reached if name not in elsewhere and each.source != stubs.get(each.path)]


def mutants(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """Yield each mutant's name and text. A name quotes the change, so that it outlives edits elsewhere in the file."""
    seen: Counter[str] = Counter()
    for top in tree.body:
        owner = getattr(top, "name", "top level")
        for parent, field, index, node in _slots(top):
            for replacement in _replacements(node):
                shown = parent if isinstance(node, ast.Constant) else None
                before = _quote(shown or node)
                _put(parent, field, index, replacement)
                name, text = f"{owner}: {before} -> {_quote(shown or replacement)}", ast.unparse(tree)
                _put(parent, field, index, node)
                seen[name] += 1
                yield name + (f" ({seen[name]})" if seen[name] > 1 else ""), text


def _quote(node: ast.AST) -> str:
    return ast.unparse(node).strip().partition("\n")[0]


def _slots(top: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, ast.AST]]:
    pending = [top]
    while pending:
        parent = pending.pop(0)
        for field, value in ast.iter_fields(parent):
            for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if isinstance(node, ast.AST) and field not in ("annotation", "returns"):
                    pending.append(node)
                    yield parent, field, index, node


def _put(parent: ast.AST, field: str, index: int | None, node: ast.AST) -> None:
    if index is None:
        setattr(parent, field, node)
    else:
        getattr(parent, field)[index] = node


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) | ast.BoolOp(op=operator):
            yield from (_changed(node, op=other()) for other in _OPERATORS.get(type(operator), []))
        case ast.Compare(ops=[operator]):
            yield from (_changed(node, ops=[other()]) for other in _OPERATORS.get(type(operator), []))
        case ast.UnaryOp(op=ast.USub() | ast.Not() | ast.Invert(), operand=inner) | ast.Attribute(inner, attr="T"):
            yield inner
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield ast.Constant(0 if value == 1 else value + 1)
        case ast.Constant(value=float(value)):
            yield ast.Constant(value * 2 or 1.0)
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield _changed(node, attr=_OPPOSITES[name])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[argument]) if name in _DROPPABLE:
            yield argument
    if isinstance(node, ast.AugAssign):
        yield ast.Pass()
