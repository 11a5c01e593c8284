"""What a student's page points at: how each check went, the next thing to fix, and the lines to mark."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from grader.marking import is_question
from grader.record import Check, ExerciseResult, Record, Status

STATUS_WORDS: dict[Status, str] = {
    "passed": "Passed",
    "failed": "Failed",
    "error": "Error",
    "timeout": "Too slow",
    "memory": "Out of memory",
    "forbidden": "Not allowed",
    "missing": "Not done",
    "blocked": "Blocked",
    "pending": "Waits for a marker",
    "fault": "Grader fault",
}
NOT_A_CAUSE = ("blocked", "fault")
_AS_GOOD = 0.999  # points are rounded when they are rescaled, and that must not change the choice


class Outcome(Struct, frozen=True):
    """How a page labels a check."""

    name: str  # its class in the style sheet
    word: str


class NextStep(Struct, frozen=True):
    """One thing to do. `diagnosis` is empty unless a known mistake was recognised."""

    exercise: ExerciseResult
    check: Check | None
    diagnosis: str = ""
    worth: float = 0  # about how many of the assignment's points it would win


def outcome(check: Check, is_final: bool = False) -> Outcome:
    """Label a check. What a person has marked is neither passed nor failed. In a final mark, nothing waits."""
    if check.override:
        return Outcome("by-hand", "Overridden")
    if check.answer and check.answer.mark:
        return Outcome("by-hand", "Marked")
    if check.status == "pending" and is_final:
        return Outcome("unmarked", "Not marked")
    if check.status == "pending":
        return Outcome("pending", "To be marked") if is_question(check) else Outcome("provisional", "Provisional")
    if check.status != "passed" and check.score > 0:
        return Outcome("partly", "Partly")
    return Outcome(check.status, STATUS_WORDS[check.status])


def is_settled(check: Check) -> bool:
    """Whether a check leaves the student nothing to do. A pending proof or a misplaced answer can be mended."""
    if check.status == "passed" or (check.override and check.score >= check.max_score):
        return True
    answer = check.answer
    return answer is not None and (answer.mark is not None or (is_question(check) and not answer.is_misplaced))


def next_step(record: Record) -> NextStep | None:
    """Choose what to do next: the one thing that is worth most. Every output asks here, with a redacted record.

    Outside an assignment, exercises are begun in the course's order, since the later ones build on the earlier.
    """
    steps = [step for each in record.exercises if (step := next_step_in(each))]
    best = _best(steps)
    if best and not best.exercise.attempted and not record.assignment:
        return next(each for each in steps if not each.exercise.attempted)
    return best


def next_step_in(exercise: ExerciseResult) -> NextStep | None:
    """The same within one exercise."""
    if exercise.is_in_doubt or (exercise.override and exercise.score >= exercise.max_score):
        return None
    if exercise.attempted:
        return _best(list(_fixes(exercise)))
    worth = exercise.max_score + exercise.hidden_points - exercise.score
    return NextStep(exercise, next(filter(_is_open, exercise.checks), None), worth=worth) if worth > 0 else None


def _fixes(exercise: ExerciseResult) -> Iterator[NextStep]:
    """Each known mistake, and each group of the other open checks that seem to have one cause."""
    checks = [each for each in exercise.checks if _is_open(each) and each.status not in NOT_A_CAUSE]
    named = {each.id: sum(each.id in mistake.checks for mistake in exercise.mistakes) for each in checks}
    for mistake in exercise.mistakes:
        explained = [each for each in checks if each.id in mistake.checks]
        if explained or not mistake.checks:
            worth = _worth(exercise, {each.id: 1 / named[each.id] for each in explained}, named)
            yield NextStep(exercise, next(iter(explained), None), mistake.message, worth)
    groups: dict[tuple[str, ...], list[Check]] = defaultdict(list)
    for check in checks:
        if not named[check.id]:
            groups[_cause(check)].append(check)
    for group in groups.values():
        yield NextStep(exercise, group[0], worth=_worth(exercise, {each.id: 1 for each in group}, named))


def _worth(exercise: ExerciseResult, mended: dict[str, float], named: dict[str, int]) -> float:
    """The points that a fix wins, in its share of some checks and in those that need them. Each counts once.

    A check that a known mistake explains is won only by mending that. Checks that were not run go as these do.
    """
    scale = 1 + exercise.hidden_points / exercise.max_score if exercise.max_score else 1
    checks = [each for each in exercise.checks if _is_open(each)]
    shares: dict[str, float] = {}
    for check in checks:  # a check needs only earlier ones
        needed = [shares[each] for each in check.needs if each in shares and not named.get(check.id)]
        shares[check.id] = mended.get(check.id, sum(needed) / len(needed) if needed else 0)
    # A marker may yet give what a pending check lacks.
    return scale * sum(shares[each.id] * (each.max_score - each.score) for each in checks if each.status != "pending")


def _cause(check: Check) -> tuple[str, ...]:
    if check.place and check.place.function:
        return check.place.file, check.place.function
    if check.proof or is_question(check):
        return (check.id,)
    return check.status, check.message  # such as a file that is missing


def _is_open(check: Check) -> bool:
    return not (is_settled(check) or check.override)


def _best(steps: list[NextStep]) -> NextStep | None:
    """Of equals, work that is begun comes first, then what has a diagnosis, and then the earlier."""

    def rank(step: NextStep) -> tuple[bool, bool]:
        return step.exercise.attempted and not (step.check and step.check.status == "missing"), bool(step.diagnosis)

    most = max((each.worth for each in steps), default=0)
    return max((each for each in steps if each.worth >= most * _AS_GOOD), key=rank, default=None)


def failing_lines(exercise: ExerciseResult, file: str) -> dict[int, str]:
    """Return the lines of a file at which checks failed, each with its first message. Proofs mark their own."""
    marks: dict[int, str] = {}
    for check in exercise.checks:
        if check.place and check.place.file == file and not is_settled(check) and not check.proof:
            marks.setdefault(check.place.line, check.message or check.title)
    return marks
