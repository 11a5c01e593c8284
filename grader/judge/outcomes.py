"""What came of running the checks on one piece of work, as plain data that can leave the process that ran them."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from grader.judge.baseline import PlannedCheck
from grader.judge.diagnosis.behaviour import Behaviour, behaviour_of, results_of
from grader.judge.verdicts import SKIPS, FinishedCase, evidence, lines_in
from grader.record import Evidence, Figure, Metric, Place, Status
from grader.sandbox import ReferenceProfile

_NOT_RUN = ("passed", "blocked", "missing")  # statuses that say nothing of how the code goes wrong


class CaseResult(Struct):
    """How one test case ended."""

    status: Status
    message: str = ""
    share: float = 0
    place: Place | None = None
    used: set[str] = set()  # the student's globals
    has_incident: bool = False  # the student's code raised, died or passed a limit
    skipped: bool = False
    evidence: Evidence | None = None  # if it did not pass
    explanation: list[str] = []  # for the author
    behaviour: Behaviour | None = None  # if it ran and failed
    results: list[list[np.ndarray]] = []  # in the reference's run: the numbers that each call returned


class Run(Struct):
    """What happened. A case is named by its check's id and its number: `test_shapes#0`."""

    checks: dict[str, PlannedCheck]
    cases: dict[str, CaseResult] = {}
    broken: dict[bool, CaseResult] = {}  # a test module that failed at its top level, by whether it is the hidden one
    collected: dict[str, int] = {}
    figures: dict[str, Figure] = {}
    figure_failures: dict[str, CaseResult] = {}
    notes: list[str] = []
    metric: Metric | None = None
    flooded: bool = False
    in_doubt: bool = False  # a case earned points after the code had changed an argument that it should only read
    held: str = ""  # why its points can't be trusted
    # The rest is set only in the reference's run.
    profile: ReferenceProfile | None = None
    refusal: str = ""  # what a check does that would not mean here what it seems to
    reads_outside: bool = False  # the checks use something that no digest covers
    patches_unseen: bool = False  # a library was imported too late for a patch of it to show

    def passed(self, check: PlannedCheck) -> bool:
        return all_passed(check, self.cases)

    def keep_only_points_of(self, other: "Run") -> None:
        self.broken = other.broken | self.broken
        self.held = self.held or other.held
        for name in [name for name, case in self.cases.items() if case.share]:
            if name not in other.cases:
                del self.cases[name]
            elif other.cases[name].status != "passed" and other.cases[name].share <= self.cases[name].share:
                self.cases[name] = other.cases[name]
                self.metric = other.metric


def all_passed(check: PlannedCheck, cases: Mapping[str, FinishedCase | CaseResult]) -> bool:
    return all((case := cases.get(f"{check.id}#{n}")) and case.status == "passed" for n in check.cases)


def outcome_of(case: FinishedCase, folder: str, *, is_reference: bool) -> CaseResult:
    """Call it once the student's process has ended, since looking at a result must not run their code."""
    outcome = CaseResult(case.status, case.message, case.share, case.place, case.trace.used, case.incident is not None)
    if is_reference:
        outcome.results = results_of(case)
    if case.status != "passed":
        outcome.skipped = isinstance(case.error, SKIPS)
        outcome.evidence = evidence(case)
        outcome.explanation = _explanation(case, outcome.evidence, folder)
    if case.status not in _NOT_RUN:
        outcome.behaviour = behaviour_of(case, folder)
    return outcome


def _explanation(case: FinishedCase, found: Evidence, folder: str) -> list[str]:
    message = case.message if case.incident or isinstance(case.error, AssertionError) else ""
    if not case.incident and isinstance(case.error, MemoryError):
        message = "The check itself ran out of memory. Raise `limits.memory_mb`."
    return [message, found.detail, *(f"at {path}, line {line}" for path, line in lines_in(case, folder)[-1:])]
