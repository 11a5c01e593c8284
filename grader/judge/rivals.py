"""Grade each file that could be the student's answer, and hold the mark if it matters which one is meant."""

from collections.abc import Callable

from grader.intake.submission import Work
from grader.record import ExerciseResult


def grade_with_rivals(work: Work, grade: Callable[[Work], ExerciseResult]) -> ExerciseResult:
    """The result of `work`, held unless all its rivals earn the same mark."""
    result = grade(work)
    others = [grade(rival) for rival in work.rivals]
    if not result.held and any(other.held or other.score != result.score for other in others):
        result.held = "Several files could be the answer, and their marks differ."
    return result
