"""Which part's hints a student needs: that of the check to fix next."""

from collections.abc import Iterator

from grader.course.model import WHOLE_EXERCISE, Exercise
from grader.course.parts import PartKind, parts
from grader.marking import proof_check_id, question_check_id
from grader.record import Check


def part_of(check: Check, exercise: Exercise) -> str | None:
    """The part that a check of a redacted result is about, if that can be told. A plain list of hints fits any."""
    if isinstance(exercise.hints, list):
        return WHOLE_EXERCISE
    own = {proof_check_id(name): name for name in exercise.theorems}
    own |= {question_check_id(name): name for name in exercise.questions}
    if check.id in own:
        return own[check.id]
    tested = [name for name, part in parts(exercise).items() if part.kind not in (PartKind.THEOREM, PartKind.QUESTION)]
    blamed = (name for name in _blamed(check) if name in tested)
    # A file that is missing has no places, and a hidden check doesn't say who called a helper.
    named = [name for name in tested if f"_{name}_" in f"{check.id}_"]
    return next(blamed, None) or max(named, key=len, default=None)


def _blamed(check: Check) -> Iterator[str]:
    """The names that a failure points at, innermost first. A helper is no part, so its caller comes next."""
    for place in [*filter(None, [check.place]), *reversed(check.evidence.traceback if check.evidence else ())]:
        yield place.function.partition(".")[0]  # `given.trace`, or `PCA.fit`
