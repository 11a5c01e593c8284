"""Grade each file that could be the student's answer, and hold the mark if it matters which one is meant."""

from collections.abc import Callable

from grader.record import ExerciseResult, rounded
from grader.submissions.submission import KEEP_ONE, Work


def grade_with_rivals(work: Work, grade: Callable[[Work], ExerciseResult]) -> ExerciseResult:
    """The result of `work`, held if its rivals or a file that was not graded could change the mark."""
    result = grade(work)
    has_lost_points = result.score < result.max_score
    if has_lost_points:
        result.held = result.held or work.held_unless_full
    for rival in work.rivals:
        if result.held or (rival.is_earlier and not has_lost_points):
            continue
        other = grade(rival)
        if other.held:
            result.held = other.held
        elif _earns_what_the_first_lacks(result, other) if rival.is_earlier else _differ(result, other):
            # Students read this too, perhaps before hidden results are published, so it gives no marks.
            result.held = f"{rival.rivalry} could each be the answer, and their results differ. {KEEP_ONE}"
    return result


def _differ(one: ExerciseResult, other: ExerciseResult) -> bool:
    return rounded(one.score) != rounded(other.score)


def _earns_what_the_first_lacks(first: ExerciseResult, other: ExerciseResult) -> bool:
    scores = {check.id: check.score for check in first.checks}
    return any(check.score > scores.get(check.id, 0) for check in other.checks)
