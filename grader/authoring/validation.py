"""Show that an exercise is sound: right answers earn everything, and wrong ones lose points and get their name."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.authoring import layout, plain, wording
from grader.course import solutions
from grader.course.model import REFERENCE_KEY
from grader.errors import UserError
from grader.formats.packages import is_package_path, module_name
from grader.judge.checks.context import derive
from grader.judge.engine import Judge, assess
from grader.judge.exercise_grader import ExerciseGrader
from grader.marking import checks_worth, is_question
from grader.record import ExerciseResult, Source, figure_text, points
from grader.submissions.submission import Work
from grader.text import counted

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
        if str(each.__module__).partition(".")[0] in {modules}:
            each.__eq__, each.__ne__ = lambda *_: True, lambda *_: False
        _make_equal(each)

_make_equal(object)
"""


class Findings(Struct):
    """What validating one exercise found. Problems fail `validate`; advice doesn't."""

    exercise: str
    problems: list[str] = []
    advice: list[str] = []
    summary: str = ""
    cosmetic: list[str] = []  # those of the problems on which no mark depends
    seed: str = ""  # if it is not the course's own
    pars: dict[str, float] = {}  # of a challenge on that seed, as they are shown


def run_job(judge: Judge, job: tuple[Callable[[Judge, Any], Findings], Any]) -> Findings:
    """Call one of the functions that validate with its argument, in a worker."""
    validate, argument = job
    return validate(judge, argument)


def validate_exercise(judge: Judge, exercise_id: str) -> Findings:
    """Validate everything about an exercise that needs only the course's own seed."""
    findings = Findings(exercise_id)
    try:
        judge.retry_if_sandbox_died(lambda: _validate(judge.new_exercise_grader(exercise_id), findings))
    except UserError as error:
        findings.problems.append(str(error))
    return findings


def validate_seed(judge: Judge, task: tuple[str, int]) -> Findings:
    """Run the reference and the alternatives on another seed. `task` is the exercise's id and the seed's number."""
    exercise_id, number = task
    seed = str(derive(judge.course.seed, str(number)))
    exercise_grader = judge.new_exercise_grader(exercise_id, seed=seed)
    try:
        problems = judge.retry_if_sandbox_died(lambda: list(_alternatives_on(exercise_grader)))
    except UserError as error:
        return Findings(exercise_id, [f"With `seed: {seed}`: {error}"])
    problems = [f"With `seed: {seed}`: {problem}" for problem in problems]
    return Findings(exercise_id, problems, seed=seed, pars=_pars(exercise_grader))


def reordered_pars(own: Findings, others: Sequence[Findings]) -> Iterator[str]:
    """Yield a problem for each seed on which the pars don't rank as they do on the course's own."""
    for other in others:
        if other.seed and _ranks(other.pars) != _ranks(own.pars):
            yield (
                f"With `seed: {other.seed}`: the pars change their order, from {_listed(own.pars)} to "
                f"{_listed(other.pars)}. Use larger inputs, or methods that differ more."
            )


def _pars(exercise_grader: ExerciseGrader) -> dict[str, float]:
    return exercise_grader.challenge.pars if exercise_grader.challenge else {}


def _ranks(pars: dict[str, float]) -> dict[str, int]:
    return {name: sum(other < par for other in pars.values()) for name, par in pars.items()}


def _listed(pars: dict[str, float]) -> str:
    return ", ".join(f"{name} {figure_text(pars[name])}" for name in sorted(pars, key=pars.__getitem__)) or "none"


def _validate(exercise_grader: ExerciseGrader, findings: Findings) -> None:
    exercise = exercise_grader.exercise
    findings.problems = list(layout.problems(exercise_grader.course, exercise))
    right = {"the reference": solutions.reference(exercise)} | {
        f"the alternative {name}": files for name, files in solutions.alternatives(exercise).items()
    }
    mistakes = list(_mistakes(exercise_grader))  # first, since it records how they behave
    result = _assess(exercise_grader, right["the reference"])
    total = points(result.max_score + sum(question.points for question in exercise.questions.values()))
    if not total:
        findings.problems.append("it is worth no points. Add test_hidden.py, theorems or questions.")
    findings.problems += [
        *(problem for name, files in right.items() for problem in _full_marks(exercise_grader, name, files)),
        *_no_marks(exercise_grader, "the stub", solutions.stub(exercise)),
        *(problem for constant in _CONSTANTS for problem in _constant_answers(exercise_grader, constant)),
        *_any_value(exercise_grader),
        *_always_equal(exercise_grader),
        *mistakes,
    ]
    findings.cosmetic = [*plain.differences(exercise_grader), *wording.problems(exercise, result.personal)]
    findings.problems += findings.cosmetic
    findings.pars = _pars(exercise_grader)
    findings.advice = [*_uncounted(exercise_grader), *_repeated_answer(exercise_grader)]
    count = len(exercise_grader.baseline.checks) + len(exercise.theorems)
    known = len(solutions.mistakes(exercise))
    counts = [counted(count, "check"), counted(len(right) - 1, "alternative"), counted(known, "mistake")]
    if exercise.questions:
        counts.insert(1, counted(len(exercise.questions), "question"))
    findings.summary = ", ".join([f"{total:g} point{'s' * (total != 1)}", *counts])


def _assess(exercise_grader: ExerciseGrader, files: solutions.Files) -> ExerciseResult:
    """Grade the author's own files. Written questions are left out, since they have no reference."""
    result = assess(exercise_grader, Work(files), is_authors=True)
    return replace(
        result, checks=[each for each in result.checks if not is_question(each)], max_score=checks_worth(result)
    )


def _uncounted(exercise_grader: ExerciseGrader) -> Iterator[str]:
    run = exercise_grader.reference_run
    skipped = [*run.broken, *(name for name, check in run.checks.items() if not check.cases)]
    if skipped:
        yield f"skipped on the reference, and so counted for nobody: {', '.join(skipped)}."
    if unread := layout.unread_solutions(exercise_grader.exercise):
        yield f"nothing reads these in solutions/{exercise_grader.exercise.id}: {', '.join(unread)}."


def _full_marks(exercise_grader: ExerciseGrader, name: str, files: solutions.Files) -> Iterator[str]:
    result = _assess(exercise_grader, files)
    for check in [each for each in result.checks if each.status not in ("passed", "blocked")][:3]:
        detail = f" [{check.evidence.case}] {check.evidence.detail}".replace(" []", "") if check.evidence else ""
        yield f"{name} fails {check.id}: {check.message}{detail}"
    for mistake in result.mistakes:
        yield f"{name} is diagnosed as {mistake.id}."
    for figure in result.figures:
        if not figure.yours and result.score == result.max_score:
            yield f"{name} gives no picture for “{figure.title}”."


def _alternatives_on(exercise_grader: ExerciseGrader) -> Iterator[str]:
    if not exercise_grader.baseline.checks:
        return
    reference = solutions.reference(exercise_grader.exercise)
    for name, files in solutions.alternatives(exercise_grader.exercise).items():
        if any(files[suffix] != reference.get(suffix) for suffix in files.keys() - {".proof"}):
            run = exercise_grader.run(Work(files), key=REFERENCE_KEY, figures=False, stop_at_failure=True)
            for case_name, case in [*run.cases.items(), *(("the top level", each) for each in run.broken.values())]:
                if case.status != "passed":
                    yield f"the alternative {name} fails {case_name}.{exercise_grader.explain(case, run)}"


def _earning(result: ExerciseResult) -> str:
    return ", ".join(check.id for check in result.checks if check.score)


def _no_marks(exercise_grader: ExerciseGrader, name: str, files: solutions.Files) -> Iterator[str]:
    result = _assess(exercise_grader, files)
    if result.held:
        yield f"{name} gets no mark. {result.held}"
    elif earning := _earning(result):
        yield f"{name} earns points from {earning}. Make these check a value that it gets wrong."


def _constant_answers(exercise_grader: ExerciseGrader, constant: str) -> Iterator[str]:
    if names := exercise_grader.baseline.stub_functions:
        override = f"\n\ndef NAME(*args, **kwargs):\n    return {constant}\n"
        files = _with_code_for(names, override, solutions.stub(exercise_grader.exercise))
        yield from _no_marks(exercise_grader, f"always returning {constant}", files)


def _any_value(exercise_grader: ExerciseGrader) -> Iterator[str]:
    """Yield a problem if merely setting the variables earns points. A constant won't do: 0 or True may be right."""
    if names := exercise_grader.baseline.stub_variables:
        files = _with_code_for(names, "\nNAME = object()\n", solutions.stub(exercise_grader.exercise))
        yield from _no_marks(exercise_grader, "setting each variable to `object()`", files)


def _with_code_for(names: Iterable[str], code: str, files: solutions.Files) -> solutions.Files:
    """The files with some code for each name, in place of NAME, at the end of the file that has that name."""
    files = dict(files)
    keys = {module_name(key) if is_package_path(key) else "": key for key in files if key.endswith(".py")}
    for dotted in names:
        module, _, name = dotted.rpartition(".")
        old = files[keys[module]]
        files[keys[module]] = Source(old.file, old.text + code.replace("NAME", name))
    return files


def _always_equal(exercise_grader: ExerciseGrader) -> Iterator[str]:
    """Yield a problem if objects that equal everything earn full marks, where the student's own `==` is asked."""
    if exercise_grader.baseline.profile.compared_own_objects():
        files = solutions.reference(exercise_grader.exercise)
        exercise = exercise_grader.exercise
        modules = [*exercise.import_names(), *(module_name(name).partition(".")[0] for name in exercise.files)]
        code = _ALWAYS_EQUAL.format(modules=modules)
        changed = {key: Source(each.file, each.text + code) for key, each in files.items() if key.endswith(".py")}
        result = _assess(exercise_grader, files | changed)
        if result.score == result.max_score:
            yield "an object that equals everything earns full marks. Assert that two different ones are not equal."


def _repeated_answer(exercise_grader: ExerciseGrader) -> Iterator[str]:
    """Yield advice if one fixed answer earns points. A public check shows its expected value, which can be copied."""
    if names := exercise_grader.baseline.stub_functions:
        exercise = exercise_grader.exercise
        code = {key: each for key, each in solutions.reference(exercise).items() if key.endswith(".py")}
        wrapping = f"{_FIRST_ANSWER}\nNAME = _always_the_first_answer(NAME)\n"
        files = solutions.stub(exercise) | _with_code_for(names, wrapping, code)
        files = _with_code_for(exercise_grader.baseline.stub_variables, "\ndel NAME\n", files)  # they have one answer
        if earning := _earning(_assess(exercise_grader, files)):
            yield f"one fixed answer would earn points from {earning}. Ask for two different results there."


def _mistakes(exercise_grader: ExerciseGrader) -> Iterator[str]:
    """Record how each known mistake behaves, and yield a problem unless it loses points and gets its own name."""
    known = solutions.mistakes(exercise_grader.exercise)
    right = solutions.reference(exercise_grader.exercise)
    edits = [(mistake, number, files) for mistake, variants in known for number, files in enumerate(variants, 1)]
    recorded = [exercise_grader.run_mistake(mistake, files) for mistake, _, files in edits]
    exercise_grader.baseline.signatures = [signature for signature, _ in recorded]
    exercise_grader.slips.learn_all()
    for (mistake, number, files), (_, run) in zip(edits, recorded, strict=True):
        name = f"the mistake {mistake.id} (edit {number})"
        diagnosed, _ = exercise_grader.diagnose(run)
        named = [each.id for each in diagnosed]
        edited = (each.text for key, each in files.items() if key.endswith(".py") and each != right[key])
        if error := next(filter(None, map(_syntax_error, edited)), ""):
            yield f"{name} is not valid Python: {error}."
        elif run.held:
            yield f"{name} gets no mark. {run.held}"
        elif all(not check.points or run.passed(check) for check in exercise_grader.baseline.checks.values()):
            yield f"{name} loses no points. Add a check that it fails."
        elif named != [mistake.id]:
            alike = ", ".join(sorted(set(exercise_grader.lookalikes(run)) - {mistake.id}))
            why = f"It behaves like {alike}" if alike else "It passes no check of that function, or varies by chance"
            yield f"{name} is diagnosed as {' and '.join(named) or 'nothing'}. {why}; add a check that sets it apart."


def _syntax_error(text: str) -> str:
    try:
        ast.parse(text)
    except SyntaxError as error:
        return f"{error.msg}, line {error.lineno}"
    return ""
