"""Say why the reference fails a check: through a fault of its own, or since something can't cross the sandbox."""

import re
from collections.abc import Sequence

from grader.course import solutions
from grader.course.model import Course, Exercise
from grader.judge.case_names import check_of
from grader.judge.outcomes import CaseResult, Run
from grader.judge.runners.features import Feature, features_of
from grader.sandbox import Remote

_WAY_ROUND = (
    "Student code runs in another process, within limits: see “What crosses” in the manual's “Writing checks”. "
    "Have the check look at what calls return and at attributes, or mark it `skip`."
)
_MOST_NAMED = 30
_CAUSES = {
    r"\b(currentframe|getouterframes|_getframe|inspect\.stack)\b": (
        "A check looks at the call stack, which holds none of the student's frames. Count calls with a mock instead."
    ),
    r"\bawait |\basyncio\.run\(": "A student's coroutine can't be awaited in a check. Ask for a plain function.",
    r"\b(importlib\.)?reload\(": "The student's module runs once. Ask for a function that does its work.",
}


def likely_causes(remote: Remote, texts: Sequence[str]) -> list[str]:
    """What may have made the reference fail, each with the way round. `texts` are the checks that ran."""
    causes = [cause for pattern, cause in _CAUSES.items() if any(re.search(pattern, text) for text in texts)]
    if changed := remote.copies.out_of_sight:
        causes.append(
            f"Student code changes a copy of the check's {changed}, which a check can't see. Have it returned."
        )
    if Feature.PLOTS in features_of(texts) and "matplotlib" not in remote.libraries:
        causes.insert(0, "Student code draws nothing unless course.yaml lists matplotlib under `libraries`.")
    if denial := remote.callbacks.denial:
        causes.insert(
            0,
            f"A function of the check's that student code calls has only the student's rights ({denial}). "
            "Read files, import and start programs before the call, or use `tmp_path`.",
        )
    return causes


def describe_failure(course: Course, exercise: Exercise, run: Run, check: str, case: CaseResult, how: str) -> str:
    """The complaint about a check that the reference fails here, in this case. `how` has the lines that explain it."""
    failing = dict.fromkeys(check_of(name) for name, each in run.cases.items() if each.status != "passed")
    if others := [name for name in failing if name != check]:
        how += f"\n    It also fails {', '.join(others[:_MOST_NAMED])}{' and more' * (len(others) > _MOST_NAMED)}."
    if case.status in ("timeout", "memory", "forbidden"):  # plain pytest has no limits, and might never end
        return f"the reference solution goes past a limit of exercise.yaml in {check}.{how}"
    from grader.judge.runners.plain import run_plainly

    passed = run_plainly(exercise, course.seed, solutions.blank_answers(exercise)).passed
    failed = {name for name, each in run.cases.items() if each.status != "passed" and check_of(name) == check}
    if passed and case in run.broken.values():
        return f"its checks can be imported under plain pytest, but not in the sandbox.{how}\n    {_WAY_ROUND}"
    if failed and failed <= passed:
        return f"the reference passes {check} under plain pytest, but not in the sandbox.{how}\n    {_WAY_ROUND}"
    return f"the reference solution fails {check}.{how}"
