"""Shows that an exercise is sound: right answers earn everything, and wrong ones lose points and get their name."""

import ast
from collections.abc import Iterator

from msgspec import Struct

from grader.authoring import layout, plain, wording
from grader.course import solutions
from grader.course.model import HIDDEN_CHECKS, PUBLIC_CHECKS, REFERENCE_KEY
from grader.errors import UserError
from grader.intake.submission import Work
from grader.judge.bench import Bench
from grader.judge.engine import Judge, assess
from grader.judge.sitting import derive
from grader.record import ExerciseResult, Source

_CONSTANTS = ("None", "0", "1", "True", "False")
_FIRST_ANSWER = """

def _always_the_first_answer(function):
    import copy
    first = []
    def constant(*args, **kwargs):
        if not first:
            first.append(function(*args, **kwargs))
        return copy.deepcopy(first[0])
    return constant
"""
_ALWAYS_EQUAL = """

def _make_equal(kind):
    for each in type.__subclasses__(kind):
        if each.__module__ in {modules}:
            each.__eq__, each.__ne__ = lambda *_: True, lambda *_: False
        _make_equal(each)

_make_equal(object)
"""


class Findings(Struct):
    exercise: str
    problems: list[str] = []
    advice: list[str] = []
    summary: str = ""


def validate_exercise(judge: Judge, exercise_id: str) -> Findings:
    """Everything that needs only the course's own seed."""
    findings = Findings(exercise_id)
    try:
        judge.patiently(lambda: _validate(judge.new_bench(exercise_id), findings))
    except UserError as error:
        findings.problems.append(str(error))
    return findings


def validate_seed(judge: Judge, task: tuple[str, int]) -> Findings:
    """The reference and the alternatives on another seed."""
    exercise_id, number = task
    seed = str(derive(judge.course.seed, str(number)))
    bench = judge.new_bench(exercise_id, seed=seed)
    try:
        problems = judge.patiently(lambda: list(_alternatives_on(bench)))
    except UserError as error:
        problems = [str(error)]
    return Findings(exercise_id, [f"With `seed: {seed}`: {problem}" for problem in problems])


def _validate(bench: Bench, findings: Findings) -> None:
    exercise = bench.exercise
    findings.problems = list(layout.problems(bench.course, exercise))
    right = {"the reference": solutions.reference(exercise)} | {
        f"the alternative {name}": files for name, files in solutions.alternatives(exercise).items()
    }
    mistakes = list(_mistakes(bench))  # first, since it records how they behave
    result = _assess(bench, right["the reference"])
    total = result.max_score
    if not total:
        findings.problems.append("it is worth no points. Add test_hidden.py, or theorems.")
    findings.problems += [
        *(problem for name, files in right.items() for problem in _full_marks(bench, name, files)),
        *_no_marks(bench, "the stub", solutions.stub(exercise)),
        *(problem for constant in _CONSTANTS for problem in _constant_answers(bench, constant)),
        *_always_equal(bench),
        *mistakes,
        *plain.differences(bench),
        *wording.problems(exercise, result.personal),
    ]
    findings.advice = [*_uncounted(bench), *_repeated_answer(bench)]
    count = len(bench.baseline.checks) + len(exercise.theorems)
    known = len(solutions.mistakes(exercise))
    findings.summary = f"{total:g} points, {count} checks, {len(right) - 1} alternatives, {known} mistakes"


def _assess(bench: Bench, files: solutions.Files) -> ExerciseResult:
    return assess(bench, Work(files), key=REFERENCE_KEY)


def _uncounted(bench: Bench) -> Iterator[str]:
    run = bench.reference_run
    skipped = [HIDDEN_CHECKS if hidden else PUBLIC_CHECKS for hidden in run.broken]
    if skipped := skipped + [name for name, check in run.checks.items() if not check.cases]:
        yield f"skipped on the reference, and so counted for nobody: {', '.join(skipped)}."
    if unread := layout.unread_solutions(bench.exercise):
        yield f"nothing reads these in solutions/{bench.exercise.id}: {', '.join(unread)}."


def _full_marks(bench: Bench, name: str, files: solutions.Files) -> Iterator[str]:
    result = _assess(bench, files)
    for check in [each for each in result.checks if each.status not in ("passed", "blocked")][:3]:
        detail = f" [{check.evidence.case}] {check.evidence.detail}".replace(" []", "") if check.evidence else ""
        yield f"{name} fails {check.id}: {check.message}{detail}"
    for mistake in result.mistakes:
        yield f"{name} is diagnosed as {mistake.id}."
    for figure in result.figures:
        if not figure.yours and result.score == result.max_score:
            yield f"{name} gives no picture for “{figure.title}”."


def _alternatives_on(bench: Bench) -> Iterator[str]:
    if not bench.baseline.checks:
        return
    reference = solutions.reference(bench.exercise)
    for name, files in solutions.alternatives(bench.exercise).items():
        if any(files[suffix] != reference.get(suffix) for suffix in files.keys() - {".proof"}):
            run = bench.run(Work(files), key=REFERENCE_KEY, figures=False, stop_at_failure=True)
            for case_name, case in [*run.cases.items(), *(("the top level", each) for each in run.broken.values())]:
                if case.status != "passed":
                    yield f"the alternative {name} fails {case_name}.{bench.explain(case, run)}"


def _earning(result: ExerciseResult) -> str:
    return ", ".join(check.id for check in result.checks if check.score)


def _no_marks(bench: Bench, name: str, files: solutions.Files) -> Iterator[str]:
    result = _assess(bench, files)
    if result.held:
        yield f"{name} gets no mark. {result.held}"
    elif earning := _earning(result):
        yield f"{name} earns points from {earning}. Make these check a value that it gets wrong."


def _constant_answers(bench: Bench, constant: str) -> Iterator[str]:
    if names := bench.baseline.stub_functions:
        files = solutions.stub(bench.exercise)
        overrides = "".join(f"\n\ndef {name}(*args, **kwargs):\n    return {constant}\n" for name in names)
        files[".py"] = Source(files[".py"].file, files[".py"].text + overrides)
        yield from _no_marks(bench, f"always returning {constant}", files)


def _always_equal(bench: Bench) -> Iterator[str]:
    """The student's own `==` decides a check that compares their objects, so some check must need it to say no."""
    if any(done.rpartition(" ")[2] in ("eq", "ne") for done in bench.baseline.precedent.operations):
        files = solutions.reference(bench.exercise)
        modules = [bench.exercise.id, *(name.removesuffix(".py") for name in bench.exercise.files)]
        code = Source(files[".py"].file, files[".py"].text + _ALWAYS_EQUAL.format(modules=modules))
        result = _assess(bench, files | {".py": code})
        if result.score == result.max_score:
            yield "an object that equals everything earns full marks. Assert that two different ones are not equal."


def _repeated_answer(bench: Bench) -> Iterator[str]:
    """A public check shows its expected value, so one that asks only once can be passed by copying it."""
    if names := bench.baseline.stub_functions:
        code = solutions.reference(bench.exercise)[".py"]
        wrapping = "".join(f"\n{name} = _always_the_first_answer({name})" for name in names)
        files = solutions.stub(bench.exercise) | {".py": Source(code.file, code.text + _FIRST_ANSWER + wrapping)}
        if earning := _earning(_assess(bench, files)):
            yield f"one fixed answer would earn points from {earning}. Ask for two different results there."


def _mistakes(bench: Bench) -> Iterator[str]:
    known = solutions.mistakes(bench.exercise)
    edits = [(mistake, number, files) for mistake, variants in known for number, files in enumerate(variants, 1)]
    recorded = [bench.record(mistake, files) for mistake, _, files in edits]
    bench.baseline.signatures = [signature for signature, _ in recorded]
    for (mistake, number, files), (_, run) in zip(edits, recorded, strict=True):
        name = f"the mistake {mistake.id} (edit {number})"
        named = [each.id for each in bench.diagnose(run)[0]]
        if ".py" in files and (error := _syntax_error(files[".py"].text)):
            yield f"{name} is not valid Python: {error}."
        elif run.held:
            yield f"{name} gets no mark. {run.held}"
        elif all(not check.points or run.passed(check) for check in bench.baseline.checks.values()):
            yield f"{name} loses no points. Add a check that it fails."
        elif named != [mistake.id]:
            alike = ", ".join(sorted(set(bench.lookalikes(run)) - {mistake.id}))
            why = f"It behaves like {alike}" if alike else "It passes no check of that function, or varies by chance"
            yield f"{name} is diagnosed as {' and '.join(named) or 'nothing'}. {why}; add a check that sets it apart."


def _syntax_error(text: str) -> str:
    try:
        ast.parse(text)
    except SyntaxError as error:
        return f"{error.msg}, line {error.lineno}"
    return ""
