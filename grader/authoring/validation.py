"""Shows that an exercise is sound: right answers earn everything, and wrong ones lose points and get their name."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from grader.authoring import layout, plain, wording
from grader.course import solutions
from grader.course.model import HIDDEN_CHECKS, PUBLIC_CHECKS, REFERENCE_KEY
from grader.errors import UserError
from grader.judge.checks.context import derive
from grader.judge.engine import Judge, assess
from grader.judge.exercise_grader import ExerciseGrader
from grader.record import ExerciseResult, Source
from grader.submissions.submission import Work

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


def run_job(judge: Judge, job: tuple[Callable[[Judge, Any], Findings], Any]) -> Findings:
    """In a worker: one of the functions that validate, with its argument."""
    return job[0](judge, job[1])


def validate_exercise(judge: Judge, exercise_id: str) -> Findings:
    """Everything that needs only the course's own seed."""
    findings = Findings(exercise_id)
    try:
        judge.retry_if_sandbox_died(lambda: _validate(judge.new_exercise_grader(exercise_id), findings))
    except UserError as error:
        findings.problems.append(str(error))
    return findings


def validate_seed(judge: Judge, task: tuple[str, int]) -> Findings:
    """The reference and the alternatives on another seed."""
    exercise_id, number = task
    seed = str(derive(judge.course.seed, str(number)))
    grading = judge.new_exercise_grader(exercise_id, seed=seed)
    try:
        problems = judge.retry_if_sandbox_died(lambda: list(_alternatives_on(grading)))
    except UserError as error:
        problems = [str(error)]
    return Findings(exercise_id, [f"With `seed: {seed}`: {problem}" for problem in problems])


def _validate(grading: ExerciseGrader, findings: Findings) -> None:
    exercise = grading.exercise
    findings.problems = list(layout.problems(grading.course, exercise))
    right = {"the reference": solutions.reference(exercise)} | {
        f"the alternative {name}": files for name, files in solutions.alternatives(exercise).items()
    }
    mistakes = list(_mistakes(grading))  # first, since it records how they behave
    result = _assess(grading, right["the reference"])
    total = result.max_score
    if not total:
        findings.problems.append("it is worth no points. Add test_hidden.py, or theorems.")
    findings.problems += [
        *(problem for name, files in right.items() for problem in _full_marks(grading, name, files)),
        *_no_marks(grading, "the stub", solutions.stub(exercise)),
        *(problem for constant in _CONSTANTS for problem in _constant_answers(grading, constant)),
        *_always_equal(grading),
        *mistakes,
        *plain.differences(grading),
        *wording.problems(exercise, result.personal),
    ]
    findings.advice = [*_uncounted(grading), *_repeated_answer(grading)]
    count = len(grading.baseline.checks) + len(exercise.theorems)
    known = len(solutions.mistakes(exercise))
    findings.summary = f"{total:g} points, {count} checks, {len(right) - 1} alternatives, {known} mistakes"


def _assess(grading: ExerciseGrader, files: solutions.Files) -> ExerciseResult:
    return assess(grading, Work(files), key=REFERENCE_KEY)


def _uncounted(grading: ExerciseGrader) -> Iterator[str]:
    run = grading.reference_run
    skipped = [HIDDEN_CHECKS if hidden else PUBLIC_CHECKS for hidden in run.broken]
    if skipped := skipped + [name for name, check in run.checks.items() if not check.cases]:
        yield f"skipped on the reference, and so counted for nobody: {', '.join(skipped)}."
    if unread := layout.unread_solutions(grading.exercise):
        yield f"nothing reads these in solutions/{grading.exercise.id}: {', '.join(unread)}."


def _full_marks(grading: ExerciseGrader, name: str, files: solutions.Files) -> Iterator[str]:
    result = _assess(grading, files)
    for check in [each for each in result.checks if each.status not in ("passed", "blocked")][:3]:
        detail = f" [{check.evidence.case}] {check.evidence.detail}".replace(" []", "") if check.evidence else ""
        yield f"{name} fails {check.id}: {check.message}{detail}"
    for mistake in result.mistakes:
        yield f"{name} is diagnosed as {mistake.id}."
    for figure in result.figures:
        if not figure.yours and result.score == result.max_score:
            yield f"{name} gives no picture for “{figure.title}”."


def _alternatives_on(grading: ExerciseGrader) -> Iterator[str]:
    if not grading.baseline.checks:
        return
    reference = solutions.reference(grading.exercise)
    for name, files in solutions.alternatives(grading.exercise).items():
        if any(files[suffix] != reference.get(suffix) for suffix in files.keys() - {".proof"}):
            run = grading.run(Work(files), key=REFERENCE_KEY, figures=False, stop_at_failure=True)
            for case_name, case in [*run.cases.items(), *(("the top level", each) for each in run.broken.values())]:
                if case.status != "passed":
                    yield f"the alternative {name} fails {case_name}.{grading.explain(case, run)}"


def _earning(result: ExerciseResult) -> str:
    return ", ".join(check.id for check in result.checks if check.score)


def _no_marks(grading: ExerciseGrader, name: str, files: solutions.Files) -> Iterator[str]:
    result = _assess(grading, files)
    if result.held:
        yield f"{name} gets no mark. {result.held}"
    elif earning := _earning(result):
        yield f"{name} earns points from {earning}. Make these check a value that it gets wrong."


def _constant_answers(grading: ExerciseGrader, constant: str) -> Iterator[str]:
    if names := grading.baseline.stub_functions:
        files = solutions.stub(grading.exercise)
        overrides = "".join(f"\n\ndef {name}(*args, **kwargs):\n    return {constant}\n" for name in names)
        files[".py"] = Source(files[".py"].file, files[".py"].text + overrides)
        yield from _no_marks(grading, f"always returning {constant}", files)


def _always_equal(grading: ExerciseGrader) -> Iterator[str]:
    """The student's own `==` decides a check that compares their objects, so some check must need it to say no."""
    if any(done.rpartition(" ")[2] in ("eq", "ne") for done in grading.baseline.profile.operations):
        files = solutions.reference(grading.exercise)
        modules = [grading.exercise.id, *(name.removesuffix(".py") for name in grading.exercise.files)]
        code = Source(files[".py"].file, files[".py"].text + _ALWAYS_EQUAL.format(modules=modules))
        result = _assess(grading, files | {".py": code})
        if result.score == result.max_score:
            yield "an object that equals everything earns full marks. Assert that two different ones are not equal."


def _repeated_answer(grading: ExerciseGrader) -> Iterator[str]:
    """A public check shows its expected value, so one that asks only once can be passed by copying it."""
    if names := grading.baseline.stub_functions:
        code = solutions.reference(grading.exercise)[".py"]
        wrapping = "".join(f"\n{name} = _always_the_first_answer({name})" for name in names)
        files = solutions.stub(grading.exercise) | {".py": Source(code.file, code.text + _FIRST_ANSWER + wrapping)}
        if earning := _earning(_assess(grading, files)):
            yield f"one fixed answer would earn points from {earning}. Ask for two different results there."


def _mistakes(grading: ExerciseGrader) -> Iterator[str]:
    known = solutions.mistakes(grading.exercise)
    edits = [(mistake, number, files) for mistake, variants in known for number, files in enumerate(variants, 1)]
    recorded = [grading.record(mistake, files) for mistake, _, files in edits]
    grading.baseline.signatures = [signature for signature, _ in recorded]
    for (mistake, number, files), (_, run) in zip(edits, recorded, strict=True):
        name = f"the mistake {mistake.id} (edit {number})"
        named = [each.id for each in grading.diagnose(run)[0]]
        if ".py" in files and (error := _syntax_error(files[".py"].text)):
            yield f"{name} is not valid Python: {error}."
        elif run.held:
            yield f"{name} gets no mark. {run.held}"
        elif all(not check.points or run.passed(check) for check in grading.baseline.checks.values()):
            yield f"{name} loses no points. Add a check that it fails."
        elif named != [mistake.id]:
            alike = ", ".join(sorted(set(grading.lookalikes(run)) - {mistake.id}))
            why = f"It behaves like {alike}" if alike else "It passes no check of that function, or varies by chance"
            yield f"{name} is diagnosed as {' and '.join(named) or 'nothing'}. {why}; add a check that sets it apart."


def _syntax_error(text: str) -> str:
    try:
        ast.parse(text)
    except SyntaxError as error:
        return f"{error.msg}, line {error.lineno}"
    return ""
