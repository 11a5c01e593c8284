"""Turn the cases of a run into the checks of a record."""

from itertools import takewhile

from grader.judge.baseline import PlannedCheck
from grader.judge.case_names import case_name
from grader.judge.outcomes import CaseResult, Run, module_name
from grader.record import Check, Place, Status

_NOT_RUN = CaseResult("failed", "The check could not be made with your result.")


def score_check(planned: PlannedCheck, run: Run) -> Check:
    """Score one check from its cases."""
    # A test that is parametrised by the student's own results may have more cases than the reference's had.
    numbers = [*planned.cases, *range(planned.collected, run.collected.get(planned.id, 0))]
    otherwise = run.broken.get(module_name(hidden=planned.hidden), _NOT_RUN)
    cases = [run.cases.get(case_name(planned.id, number), otherwise) for number in numbers]
    failures = [case for case in cases if case.status != "passed"]
    check = unscored(planned, "passed", "")
    check.score = planned.points * (sum(case.share for case in cases) / len(cases))
    check.cases_passed = max(0, check.cases - len(failures))
    if failures:
        first = failures[0]
        check.status, check.message = first.status, first.message
        if found := first.feedback:
            check.place, check.pattern, check.remarks = found.place, found.pattern, found.remarks
            check.evidence = None if first.status in ("blocked", "missing") else found.evidence
            check.needs = found.needs
        if first.status == "blocked":
            check.needs = tuple(planned.needs)
            check.place = _place_of_blocker(planned, run)
    return check


def _place_of_blocker(planned: PlannedCheck, run: Run) -> Place | None:
    earlier = {each.id: each for each in takewhile(lambda each: each.id != planned.id, run.checks.values())}
    needed = (earlier[each] for each in planned.needs if each in earlier)
    return next((score_check(each, run).place for each in needed if not run.passed(each)), None)


def unscored(planned: PlannedCheck, status: Status, message: str) -> Check:
    """A check that earns no points, with this status and message."""
    return Check(
        planned.id,
        planned.title,
        planned.hidden,
        status,
        0,
        planned.points,
        message,
        planned.description,
        cases=len(planned.cases),
    )
