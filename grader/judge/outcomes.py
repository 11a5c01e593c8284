"""What came of running the checks on one piece of work, as plain data that can leave the process that ran them."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from grader.course.model import HIDDEN_CHECKS, PUBLIC_CHECKS, Exercise
from grader.judge.baseline import PlannedCheck
from grader.judge.case_names import CaseName, case_name, check_of
from grader.judge.checks.context import CheckContext
from grader.judge.diagnosis.behaviour import Behaviour, behaviour_of, results_of
from grader.judge.diagnosis.samples import Sample
from grader.judge.feedback.evidence import detail_of
from grader.judge.feedback.explaining import Explainer, Feedback
from grader.judge.verdicts import SKIPS, FinishedCase, lines_in
from grader.record import Figure, Metric, Status
from grader.sandbox import ReferenceProfile, Remote

_NOT_RUN = ("passed", "blocked", "missing")  # statuses that say nothing of how the code goes wrong


class CaseResult(Struct):
    """How one test case ended."""

    status: Status
    message: str = ""
    share: float = 0  # of its points, from 0 to 1
    used: set[str] = set()  # the student's globals
    has_incident: bool = False  # the student's code raised, died or passed a limit
    skipped: bool = False
    feedback: Feedback | None = None  # if it is the first of its check not to pass
    explanation: list[str] = []  # for the author
    behaviour: Behaviour | None = None  # if it ran and failed
    # The rest is set only in the reference's run.
    results: list[list[np.ndarray]] = []  # the numbers that each call returned
    reads: set[str] = set()  # the suffixes of the files whose text it was given


class Run(Struct):
    """How each case ended, for one piece of work on one exercise.

    It is plain data: a `CaseRunner` fills it, `Suite.run` and `ExerciseGrader.run` return it, and the `Judge` scores it
    into an `ExerciseResult`.
    """

    checks: dict[str, PlannedCheck]
    cases: dict[CaseName, CaseResult] = {}
    broken: dict[str, CaseResult] = {}  # by file name, the test modules that failed at their top level
    collected: dict[str, int] = {}  # how many cases each check had
    figures: dict[str, Figure] = {}
    figure_failures: dict[str, CaseResult] = {}
    notes: list[str] = []
    metric: Metric | None = None
    flooded: bool = False  # the code printed more than is kept
    scored_on_mutated_input: bool = False  # a case earned points after the code changed an argument it should only read
    seconds: float = 0  # about how long the code took
    sample_cells: dict[str, np.ndarray] = {}  # what each function that failed gave for its samples
    held: str = ""  # why its points can't be trusted
    diverged: bool = False  # a container that the checks and the code both hold changed on one side only
    first_calls: dict[CaseName, str] = {}  # digests of their arguments, in runs of the reference and of its edits
    # The rest is set only in the reference's run.
    profile: ReferenceProfile | None = None
    calls: list[Sample] = []  # those that can be repeated
    used_at_top_level: set[str] = set()  # the student's globals that a test module's own statements use
    refusal: str = ""  # what a check does that would not mean here what it seems to
    reads_outside: bool = False  # the checks use something that no digest covers
    lacks: set[str] = set()  # the permissions of `runners/sharing.py` for want of which it may have failed
    saw_changed_copies: bool = False  # a check used an object of its own after the code had changed a copy of it
    patches_unseen: bool = False  # a library was imported too late for a patch of it to show

    def passed(self, check: PlannedCheck) -> bool:
        """Whether every case of a check that counts has passed."""
        return all_passed(check, self.cases)

    def keep_only_points_of(self, other: "Run") -> None:
        """Give up whatever points a second run of the same work did not earn too."""
        self.broken = other.broken | self.broken
        self.held = self.held or other.held
        for name in [name for name, case in self.cases.items() if case.share]:
            if name not in other.cases:
                del self.cases[name]
            elif other.cases[name].status != "passed" and other.cases[name].share <= self.cases[name].share:
                self.cases[name] = other.cases[name]
                self.metric = other.metric


def module_name(*, hidden: bool) -> str:
    """The file name of the hidden or the public test module."""
    return HIDDEN_CHECKS if hidden else PUBLIC_CHECKS


def all_passed(check: PlannedCheck, cases: Mapping[CaseName, FinishedCase | CaseResult]) -> bool:
    """Whether every case of a check that counts is among `cases`, and passed."""
    return all((case := cases.get(case_name(check.id, n))) and case.status == "passed" for n in check.cases)


class Outcomes:
    """Turns the finished cases of one run into plain data."""

    def __init__(
        self,
        exercise: Exercise,
        remote: Remote,
        context: CheckContext,
        checks: Mapping[str, PlannedCheck],
        *,
        is_reference: bool,
    ) -> None:
        self._folder = str(exercise.folder.parent)
        self._is_reference = is_reference
        self._checks = checks
        self._context = context
        self._explainer = Explainer(remote, context, self._folder)
        self._explained: set[str] = set()  # checks

    def of(self, name: CaseName, case: FinishedCase) -> CaseResult:
        """One case's outcome. End or silence the student's process first, or looking at a result could run code."""
        has_incident = case.incident is not None
        outcome = CaseResult(case.status, case.message, case.share, case.trace.used, has_incident)
        if self._is_reference:
            outcome.results = results_of(case)
            outcome.reads = {".yaml"} if name in self._context.answers_read else set()
            outcome.reads |= self._context.texts.keys() if name in self._context.data_readers else set()
        if case.status != "passed":
            outcome.skipped = isinstance(case.error, SKIPS)
            outcome.explanation = _explanation(case, self._folder)
            if (check_id := check_of(name) or name) not in self._explained:
                self._explained.add(check_id)
                hidden = self._checks[check_id].hidden if check_id in self._checks else name == HIDDEN_CHECKS
                outcome.feedback = self._explainer.feedback(name, case, hidden=hidden)
        self._explainer.note(name, case)
        if case.status not in _NOT_RUN:
            outcome.behaviour = behaviour_of(case, self._folder)
        return outcome


def _explanation(case: FinishedCase, folder: str) -> list[str]:
    message = case.message if case.incident or isinstance(case.error, AssertionError) else ""
    if not case.incident and isinstance(case.error, MemoryError):
        message = "The check itself ran out of memory. Raise `limits.memory_mb`."
    return [message, detail_of(case), *(f"at {path}, line {line}" for path, line in lines_in(case, folder)[-1:])]
