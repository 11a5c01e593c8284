"""What in a class needs the teacher: one concern for each cause, with its students, and the worst first."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import replace

from grader.causes import OTHER_FLAG, OTHER_HOLD, WORDINGS, Cause
from grader.marking import waiting_checks
from grader.marks import WHOLE_MARK, has_fault, mark_text, overrides_of
from grader.record import Check, ExerciseResult, Record
from grader.submissions.identity import person_key
from grader.text import listing, name_key

Kind = Literal["Held", "Waiting", "Flag"]
Venue = Literal["grade", "site"]  # where the teacher acts
UNSURE_VERDICTS = {"unjustified", "unreadable"}  # the step may be right, though the checker can't tell
_SAID_BY_TITLE = ("time unknown", "late by unknown")


class Case(Struct, frozen=True):
    """One student's part in a concern."""

    student: Record
    exercise: str  # or `WHOLE_MARK`
    detail: str


class Concern(Struct, frozen=True):
    """One cause, everyone whom it touches, and what to do about it."""

    kind: Kind
    cause: Cause | None  # None for a sentence that came without one
    title: str
    advice: str
    cases: list[Case]

    @property
    def students(self) -> list[Record]:
        """Each of its students, once."""
        return list({case.student.id: case.student for case in self.cases}.values())

    @property
    def exercises(self) -> list[str]:
        """The ids of the exercises that it is about, beside any whole submission."""
        return list(dict.fromkeys(case.exercise for case in self.cases if case.exercise != WHOLE_MARK))

    @property
    def where(self) -> str:
        """What it is about, in a few words."""
        has_whole = any(case.exercise == WHOLE_MARK for case in self.cases)
        return listing(["all exercises"] * has_whole + self.exercises, 4)

    @property
    def alike(self) -> list[list[Case]]:
        """Its cases, in groups of which the same is said."""
        groups: dict[tuple[str, str], list[Case]] = {}
        for case in self.cases:
            groups.setdefault((case.exercise, case.detail), []).append(case)
        return list(groups.values())


class _Finding(NamedTuple):
    kind: Kind
    cause: Cause | None
    case: Case


def concerns(
    records: Sequence[Record], venue: Venue = "site", causes: Mapping[str, Cause] | None = None
) -> list[Concern]:
    """List what needs a human: marks in doubt, then answers that wait, then flags.

    A record has only sentences for its holds and flags, and `causes` gives their causes. Others are grouped if equal.
    """
    findings = [finding for record in records for finding in _findings(record, causes or {})]
    groups: dict[tuple[Kind, Cause | None, str], list[Case]] = {}
    for kind, cause, case in [*findings, *_other_peoples_names(records)]:
        groups.setdefault((kind, cause, "" if cause else case.detail), []).append(case)
    return sorted((_concern(kind, cause, cases, venue) for (kind, cause, _), cases in groups.items()), key=_rank)


def _concern(kind: Kind, cause: Cause | None, cases: list[Case], venue: Venue) -> Concern:
    wording = WORDINGS[cause] if cause else OTHER_HOLD if kind == "Held" else OTHER_FLAG
    title = wording.title or cases[0].detail
    if cause == "pending":
        title = "1 answer waits for a marker" if len(cases) == 1 else f"{len(cases):,} answers wait for a marker"
    if cause == "unconfirmed" and venue == "grade":
        cases = [replace(case, detail=f"{case.detail} `--confirm {shlex.quote(case.student.id)}`") for case in cases]
    if cause is None or cause in _SAID_BY_TITLE:
        cases = [replace(case, detail="") for case in cases]
    return Concern(kind, cause, title, wording.grade if venue == "grade" else wording.site, cases)


def _rank(concern: Concern) -> tuple[int, int, int]:
    order = list(WORDINGS)
    return (
        get_args(Kind).index(concern.kind),
        order.index(concern.cause) if concern.cause else len(order),
        -len(concern.cases),
    )


def _findings(record: Record, causes: Mapping[str, Cause]) -> Iterator[_Finding]:
    flags = list(record.flags)
    for kind, cause, case in _holds(record, causes):
        on_the_hold = [flag for flag in flags if cause and causes.get(flag) == cause]
        flags = [flag for flag in flags if flag not in on_the_hold]
        yield _Finding(kind, cause, Case(record, case.exercise, " ".join([case.detail, *on_the_hold])))
    for flag in flags:
        yield _Finding("Flag", causes.get(flag), Case(record, WHOLE_MARK, flag))
    for exercise, override in overrides_of(record).items():
        if override.work_changed and not override.unconfirmed:
            detail = f"You set {mark_text(override.score)}. The checks now give {mark_text(override.graded_score)}."
            yield _Finding("Flag", "stale override", Case(record, exercise, detail))
    for result in () if record.override else record.exercises:
        for check in waiting_checks(result) if result.is_held else ():
            yield _Finding("Waiting", "pending", Case(record, result.id, check.title))
        for check in () if result.override else result.checks:
            if check.proof and (doubts := _unsure_lines(check)):
                yield _Finding("Flag", "unsure proof", Case(record, result.id, f"{check.title}: {doubts}."))


def _holds(record: Record, causes: Mapping[str, Cause]) -> Iterator[_Finding]:
    if not record.is_in_doubt:
        return
    doubtful = [] if record.override else [each for each in record.exercises if each.is_in_doubt]
    findings = [_hold(record, each, each.id, causes) for each in doubtful] or [
        _hold(record, record, WHOLE_MARK, causes)
    ]
    first, *others = findings
    if (
        others
        and len(findings) == len(record.exercises)
        and all(each.case.detail == first.case.detail for each in others)
    ):
        findings = [_Finding("Held", first.cause, Case(record, WHOLE_MARK, first.case.detail))]
    yield from findings


def _hold(record: Record, graded: Record | ExerciseResult, exercise: str, causes: Mapping[str, Cause]) -> _Finding:
    checks = graded.checks if isinstance(graded, ExerciseResult) else []
    parts: list[Record | ExerciseResult | Check] = [graded, *checks]
    for part in parts:
        if part.override and part.override.unconfirmed:
            detail = (
                f"You set {mark_text(part.override.score)}. "
                f"The checks now give {mark_text(part.override.graded_score)} of {mark_text(part.max_score)}."
            )
            return _Finding("Held", "unconfirmed", Case(record, exercise, detail))
    is_fault = isinstance(graded, ExerciseResult) and has_fault(graded)
    cause = causes.get(graded.held) or ("fault" if is_fault else None)
    return _Finding("Held", cause, Case(record, exercise, graded.held))


def _unsure_lines(check: Check) -> str:
    """Name the lines that cost a proof points with no false step, if no person has marked it or will."""
    if (
        not check.proof
        or check.status in ("passed", "pending")
        or check.override
        or (check.answer and check.answer.mark)
    ):
        return ""
    refused = [line for line in check.proof.lines if line.verdict not in ("ok", "incomplete")]
    if any(line.verdict not in UNSURE_VERDICTS for line in refused):
        return ""
    return ", ".join(f"line {line.number} is {line.verdict}" for line in refused[:3])


def _other_peoples_names(records: Sequence[Record]) -> Iterator[_Finding]:
    """Find personal inputs that were drawn for a classmate's name, or for one unlike the student's."""
    signed = [(record, each, person_key(each.signed)) for record in records for each in record.exercises if each.signed]
    if not signed:
        return
    names = {person_key(record.name) for record in records}
    uses = Counter((exercise.id, key) for _, exercise, key in signed)
    for record, exercise, key in signed:
        if key == person_key(record.name):
            continue
        known_as = name_key(f"{record.name} {record.id} {record.email.partition('@')[0]}")
        resembles = any(len(word) > 2 and word in known_as for word in key.split())
        # A folder called `s1042` or `s_1042` says nothing about its owner's name.
        is_named = record.name != record.id or " " in name_key(record.name)
        if key in names or (not resembles and (uses[exercise.id, key] > 1 or is_named)):
            yield _Finding("Flag", "name", Case(record, exercise.id, f"The inputs are those of “{exercise.signed}”."))
