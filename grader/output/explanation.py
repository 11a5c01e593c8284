"""Put a redacted result into plain words, for the terminal and for every CI format."""

import re
import textwrap
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from grader.marking import is_question, waiting_checks
from grader.marks import mark_text
from grader.output.advice import NextStep, is_settled, next_step, next_step_in
from grader.output.terminal.console import Line, inert
from grader.record import Check, Evidence, ExerciseResult, HumanMark, Mistake, Place, Record, redact, rounded

Progress = Literal["passes", "not yet", "not begun", "unchecked"]
SIGNS: dict[Progress, str] = {"passes": "✓", "not yet": "✗", "not begun": "○", "unchecked": "?"}
_LABEL_WIDTH = 12
_VALUE_WIDTH = 82
_REMINDER_LENGTH = 60


class Cause(Struct, frozen=True):
    """A known mistake, beside one of the checks that it explains."""

    text: str  # in full beside the first of them, and else its opening words
    first_id: str = ""  # of that first check, if this is another
    first_title: str = ""


class Beside(Struct, frozen=True):
    """What stands beside a failed check, given the rest of its exercise."""

    causes: tuple[Cause, ...] = ()
    pattern: str = ""  # only where no known mistake fits
    remarks: tuple[str, ...] = ()  # those that no earlier check has


class Advice(Struct, frozen=True):
    """The next step, as programs get it."""

    exercise: str
    check: str | None  # its id
    diagnosis: str
    text: str


def out_of(score: float, max_score: float) -> str:
    """A score as `3 of 4`."""
    return f"{mark_text(score)} of {mark_text(max_score)}"


def so_far(graded: Record | ExerciseResult) -> str:
    """A pending score as `4 of 7 so far; 3 wait for a marker`."""
    results = graded.exercises if isinstance(graded, Record) else [graded]
    waiting = mark_text(sum(check.max_score - check.score for each in results for check in waiting_checks(each)))
    verb = "waits" if waiting == "1" else "wait"
    return f"{out_of(graded.score, graded.max_score)} so far; {waiting} {verb} for a marker"


def progress_of(exercise: ExerciseResult) -> Progress:
    """How far an exercise has come. Work whose checks are all hidden or for a marker is unchecked, and doesn't pass."""
    if not exercise.attempted:
        return "not begun"
    if exercise.is_in_doubt or not all(map(is_settled, exercise.checks)):
        return "not yet"
    return "unchecked" if all(map(is_question, exercise.checks)) else "passes"


def is_done(exercise: ExerciseResult) -> bool:
    """Whether nothing that the student can see is left to do."""
    return progress_of(exercise) in ("passes", "unchecked")


def public_total(record: Record) -> str:
    """The sentence that gives the public score, and the points that are still hidden."""
    hidden = rounded(sum(exercise.hidden_points for exercise in record.exercises), 2)
    score = so_far(record) if record.pending else f"{out_of(record.score, record.max_score)} points"
    total = f"Public checks: {score}."
    if not hidden:
        return total
    more = "point is" if hidden == 1 else "points are"
    return f"{total} {mark_text(hidden)} more {more} still hidden, until your work is graded."


def all_notes(record: Record) -> list[str]:
    """The notes on the whole submission, then those on each exercise."""
    return [*record.notes, *(f"{each.id}: {note}" for each in record.exercises for note in each.notes)]


def beside(check: Check, exercise: ExerciseResult) -> Beside:
    """The diagnoses and remarks of a check, such that nothing long is said twice in one exercise."""
    if check.status == "passed":
        return Beside()
    earlier = [each for each in takewhile(lambda each: each.id != check.id, exercise.checks) if each.status != "passed"]
    causes = []
    for mistake in (each for each in exercise.mistakes if check.id in each.checks):
        if first := next((each for each in earlier if each.id in mistake.checks), None):
            causes.append(Cause(_opening(mistake.message), first.id, first.title.rstrip(".")))
        else:
            causes.append(Cause(mistake.message))
    remarks = (remark for remark in check.remarks if not any(remark in each.remarks for each in earlier))
    return Beside(tuple(causes), "" if causes else check.pattern, tuple(remarks))


def mistakes_of_no_check(exercise: ExerciseResult) -> list[Mistake]:
    """The diagnoses that have no failed check to stand beside."""
    failed = {each.id for each in exercise.checks if each.status != "passed"}
    return [each for each in exercise.mistakes if failed.isdisjoint(each.checks)]


def can_be_rerun(check: Check) -> bool:
    """Whether there is a call to make again."""
    return not check.hidden and bool(check.evidence and check.evidence.call)


def named_place(place: Place) -> str:
    """A place with its function, as `answer.py, line 7, in mean`."""
    return f"{place}, in {place.function}" if place.function and place.function != "<module>" else str(place)


def next_in_words(step: NextStep) -> str:
    """The next step as one sentence, for a page that is only text."""
    exercise, check = step.exercise, step.check
    if not exercise.attempted:
        return f"Do this next: begin {exercise.id}."
    if not check:
        return f"Fix this next: {exercise.id}. {step.diagnosis}"
    where = named_place(check.place) if check.place else exercise.id
    return f'{"Do" if is_question(check) else "Fix"} this next: "{check.title.rstrip(".")}" ({where}).'


def as_advice(step: NextStep | None) -> Advice | None:
    """The next step as plain data."""
    if not step:
        return None
    return Advice(step.exercise.id, step.check.id if step.check else None, step.diagnosis, next_in_words(step))


def fix_next(result: Record | ExerciseResult) -> Advice | None:
    """What a student's report would say to do next, if anything. The student may see it."""
    return as_advice(next_step(redact(result)) if isinstance(result, Record) else next_step_in(redact(result)))


def explain(check: Check, exercise: ExerciseResult) -> str:
    """All that the student may know about a check that didn't pass."""
    return inert("\n".join(line.text for line in findings(check, exercise)))


def findings(check: Check, exercise: ExerciseResult) -> list[Line]:
    """What a check found, with its likely causes."""
    if check.answer and check.answer.mark:
        return list(map(Line, _mark_lines(check.answer.mark)))
    said_in_place = check.proof and any(line.verdict != "ok" for line in check.proof.lines)
    more = beside(check, exercise)
    lines = [Line(f"{check.message} {more.pattern}".rstrip())] if check.message and not said_in_place else []
    lines += [Line(_cause_text(each), "" if each.first_id else "bold yellow") for each in more.causes]
    lines += [Line(f"Note: {each}", "yellow") for each in more.remarks]
    if check.description and check.status not in ("missing", "blocked"):
        lines.append(Line(check.description))
    if check.proof and check.status != "missing":
        from grader.output.terminal.proof_view import proof_view

        return [*lines, *proof_view(check.proof)]
    if check.place and not check.proof and not (check.evidence and check.evidence.traceback):
        lines += map(Line, _labelled("At", _with_code(check.place, exercise)))
    return [*lines, *map(Line, _evidence_lines(check.evidence, exercise) if check.evidence else [])]


def _opening(message: str) -> str:
    """The first words of a message, without a span of code that would be cut."""
    if len(message) <= _REMINDER_LENGTH:
        return message
    words = textwrap.shorten(message, _REMINDER_LENGTH, placeholder="")
    return (words.rpartition("`")[0] if words.count("`") % 2 else words).rstrip(" ,.:;") + " …"


def _cause_text(cause: Cause) -> str:
    return f"Likely cause: {cause.text}" + (f' (as for "{cause.first_title}")' if cause.first_id else "")


def _mark_lines(mark: HumanMark) -> list[str]:
    items = [f"+{mark_text(item.points)} {item.text}" for item in mark.items]
    return [f"The marker gave {out_of(mark.score, mark.out_of)}.", *items, *mark.comment.splitlines()]


def _evidence_lines(evidence: Evidence, exercise: ExerciseResult) -> list[str]:
    return [
        *_labelled("Case", evidence.case),
        *_labelled("Call", _wrapped(evidence.call)),
        *_labelled("Returned", _wrapped(evidence.returned)),
        *_labelled("Compared", _wrapped(evidence.compared)),
        *_labelled("Expected", _wrapped(evidence.expected)),
        *_labelled("Detail", evidence.detail),
        *_labelled("Traceback", "\n".join(_with_code(place, exercise) for place in evidence.traceback)),
        *_labelled("Printed", evidence.printed),
    ]


def _wrapped(value: str) -> str:
    """Break a long value between the rows of its arrays, where that is enough."""
    if len(value) > _VALUE_WIDTH:
        value = re.sub(r"(?<=[])],) (?=\[|array\()", "\n  ", value)
    lines = value.split("\n")
    return "\n".join(
        textwrap.fill(line, _VALUE_WIDTH, subsequent_indent="    ", break_on_hyphens=False) for line in lines
    )


def _labelled(label: str, text: str) -> list[str]:
    if not text.strip():
        return []
    return [f"{label}:".ljust(_LABEL_WIDTH) + text.rstrip().replace("\n", "\n" + " " * _LABEL_WIDTH)]


def _with_code(place: Place, exercise: ExerciseResult) -> str:
    heading = named_place(place)
    lines = next((source.text.split("\n") for source in exercise.sources if source.file == place.file), [])
    if not 0 < place.line <= len(lines):
        return heading
    return f"{heading}\n  {lines[place.line - 1].strip()[:200]}"
