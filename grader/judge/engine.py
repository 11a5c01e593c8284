"""Grade one student's work on one exercise. This is the way into the package."""

import copy
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypeVar

import msgspec
from msgspec.structs import replace

from grader.course import solutions
from grader.course.model import HIDDEN_CHECKS, REFERENCE_KEY, Course
from grader.errors import GraderFault, UserError
from grader.files import shipped
from grader.formats.kinds import DATA_SUFFIXES
from grader.judge import personal
from grader.judge.exercise_grader import ExerciseGrader
from grader.judge.interrupting import overrunning_after
from grader.judge.outcomes import Run
from grader.judge.rivals import grade_with_rivals
from grader.judge.runners.session import WarmSession
from grader.judge.scoring import score_check, unscored
from grader.judge.verdicts import FLOODED
from grader.lanes import QUICK_PROOF_SECONDS, Lane, Overran
from grader.marking import held_while_pending
from grader.record import ExerciseResult, Figure, points
from grader.sandbox import (
    ForkServerClient,
    OutOfPatience,
    SandboxDied,
    confinement,
    expand_forbidden,
    is_installed,
    probe,
    require_apart,
    top_module,
)
from grader.script_run import ScriptRun
from grader.submissions.submission import Work

if TYPE_CHECKING:
    from grader.submissions.matching.catalogue import Catalogue

T = TypeVar("T")
_TRIES = 4  # when a process of the sandbox is killed from outside


class Judge:
    """Grades work on any exercise of one course, and owns the sandbox's fork servers and the pytest sessions.

    Each level holds the next:

        Judge           one course           `grade` returns an `ExerciseResult`
        ExerciseGrader  one exercise         its baseline and its known mistakes
        Suite           its test modules     which process they run in, and by which runner
        CaseRunner      one piece of work    runs case after case, and fills a `Run`

    Use one judge to a process, in its main thread: a run changes the working folder, `sys.modules` and signal
    handlers. That is why `grader.Grader` keeps its judges in worker processes.
    """

    def __init__(
        self,
        course: Course,
        *,
        sandbox: Literal["required", "if possible", "off"] = "required",
        hidden: bool = True,
        secrets: Sequence[Path] = (),
    ) -> None:
        if absent := [name for name in course.libraries if not is_installed(top_module(name))]:
            raise UserError(
                f"course.yaml lists the library `{absent[0]}`, which student code could not import here. Name it as "
                "`import` does, and install it with pip: an editable install or a folder on PYTHONPATH won't do."
            )
        self.course = course
        self._hidden = hidden
        self._secrets = [
            *secrets,
            course.root / "exercises",
            course.root / "solutions",
            shipped("builtin") / "solutions",
        ]
        confined = None
        if sandbox != "off":
            confined = confinement([*self._secrets, course.root], required=sandbox == "required")
            require_apart(secrets, confined)
        calls = [call for each in course.exercises.values() for calls in each.forbidden.values() for call in calls]
        self._forkservers = ForkServerClient(confined, sorted(set(expand_forbidden(calls))))
        self._preparing: dict[str, Iterator[bool]] = {}
        self._sessions: dict[frozenset[str], WarmSession] = {}
        self._exercise_graders: dict[tuple[str, bool], ExerciseGrader] = {}  # by id, and whether with hidden checks
        self._reseeded: Judge | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the fork servers and the pytest sessions."""
        self._forkservers.close()
        while self._sessions:
            self._sessions.popitem()[1].close()

    @cached_property
    def catalogue(self) -> "Catalogue":
        """The course's stubs, for files that come unmatched. A batch has none such, and so never imports it."""
        from grader.submissions.matching.catalogue import Catalogue

        return Catalogue(self.course)

    def with_seed(self, seed: str | None) -> "Judge":
        """A judge whose hidden inputs follow from another seed, if one is given. It uses this one's processes."""
        if seed is None:
            return self
        if not self._reseeded or self._reseeded.course.seed != seed:
            other = self._reseeded = copy.copy(self)
            other.course, other._exercise_graders, other._reseeded = replace(self.course, seed=seed), {}, None
        return self._reseeded

    def probe(self) -> None:
        """Raise UserError unless student code really is confined."""
        files = [
            path
            for exercise in self.course.exercises.values()
            for path in (exercise.folder / HIDDEN_CHECKS, exercise.solution_folder / f"{exercise.id}.py")
        ]
        self.retry_if_sandbox_died(lambda: probe(self._forkservers, [*files, *self._secrets]))

    def grade(self, exercise_id: str, work: Work, *, hidden: bool = True, lane: Lane | None = None) -> ExerciseResult:
        """Grade one student's work on an exercise. A fault of ours gives a held result; a bad course, UserError.

        Without `hidden`, only the public checks run, and they give up on a function after its first timeout. Work that
        takes too long for its `lane` raises Overran.
        """
        return held_while_pending(grade_with_rivals(work, lambda each: self._grade(exercise_id, each, hidden, lane)))

    def _grade(self, exercise_id: str, work: Work, hidden: bool, lane: Lane | None) -> ExerciseResult:
        exercise_grader = self.exercise_grader(exercise_id, hidden=hidden)
        self.retry_if_sandbox_died(lambda: exercise_grader.baseline)
        try:
            result = self.retry_if_sandbox_died(lambda: assess(exercise_grader, work, gives_up=not hidden, lane=lane))
        except Overran:
            raise
        except GraderFault as fault:
            result = self.fault(exercise_id, work, str(fault), hidden=hidden)
        if not exercise_grader.hidden and not self.course.is_handout:
            result.hidden_points = self._hidden_points(exercise_id)
        return result

    def fault(self, exercise_id: str, work: Work, reason: str, *, hidden: bool = True) -> ExerciseResult:
        """The held result of work that could not be graded. Its code is not run."""
        exercise_grader = self.exercise_grader(exercise_id, hidden=hidden)
        planned = self.retry_if_sandbox_died(lambda: exercise_grader.baseline).checks.values()
        checks = [unscored(each, "fault", "The grader failed here.") for each in planned]
        result = ExerciseResult(exercise_id, 0, 0, checks=checks, attempted=True, held=f"The grader failed: {reason}.")
        _complete(result, exercise_grader, work)
        return result

    def run_script(self, exercise_id: str, work: Work, lane: Lane | None = None) -> ScriptRun:
        """Run the work's Python file as a script."""
        if ".py" not in work.files:
            return ScriptRun(error=work.held or f"There is no {exercise_id}.py to run.")
        return self.retry_if_sandbox_died(lambda: self.exercise_grader(exercise_id).run_script(work, lane))

    def prepare_a_little(self, exercise_id: str) -> bool:
        """Take one short step of what the first students would wait for, and say whether more may be left."""
        if exercise_id not in self._preparing:
            self._preparing[exercise_id] = self._prepare(exercise_id)
        try:
            return next(self._preparing[exercise_id], False)
        except (UserError, GraderFault):
            del self._preparing[exercise_id]
            raise

    def _prepare(self, exercise_id: str) -> Iterator[bool]:
        """Run the reference and the known mistakes, with a pause after each."""
        exercise = self.course.exercises[exercise_id]
        for hidden in (True, False):
            exercise_grader = self.exercise_grader(exercise_id, hidden=hidden)
            # Grading the reference as a student's work also loads all that only grading needs, such as the theorems.
            work = Work(solutions.stub(exercise) if self.course.is_handout else solutions.reference(exercise))
            self.retry_if_sandbox_died(partial(getattr, exercise_grader, "baseline"))
            yield True
            while self.retry_if_sandbox_died(exercise_grader.learn_an_edit):
                yield True
            while self.retry_if_sandbox_died(exercise_grader.slips.learn_a_function):
                yield True
            self.grade(exercise_id, work, hidden=hidden)
            yield True

    def is_repeatable(self, exercise_id: str, *, hidden: bool = True) -> bool:
        """Whether a result may be reused. It may not if the checks read something that can change unnoticed."""
        exercise_grader = self.exercise_grader(exercise_id, hidden=hidden)
        return self.course.is_handout or not exercise_grader.reference_run.reads_outside

    def public_baseline(self, exercise_id: str) -> tuple[bytes, bool]:
        """Encode what a handout needs in order to check and diagnose, and say whether that may be reused.

        It comes from the public checks alone.
        """
        exercise_grader = self.new_exercise_grader(exercise_id, hidden=False)
        self.retry_if_sandbox_died(exercise_grader.signatures)
        self.retry_if_sandbox_died(exercise_grader.slips.learn_for_handout)
        # The names of the reference's helpers are part of the solution.
        texts = [text for path, text in exercise_grader.suite.modules.texts.items() if path.name != HIDDEN_CHECKS]
        public = set(re.findall(r"\w+", " ".join(texts)))

        def is_public(name: str) -> bool:
            return public.issuperset(name.split("."))

        known = exercise_grader.baseline.profile
        profile = replace(
            known,
            names=[name for name in known.names if is_public(name)],
            modules={name: module for name, module in known.modules.items() if is_public(name)},
        )
        baseline = replace(exercise_grader.baseline, profile=profile, hidden_points=self._hidden_points(exercise_id))
        baseline.modules = list(filter(is_public, baseline.modules))
        is_doubtful = exercise_grader.reference_run.reads_outside or exercise_grader.an_edit_was_held
        return msgspec.msgpack.encode(baseline), not is_doubtful and self.is_repeatable(exercise_id)

    def exercise_grader(self, exercise_id: str, *, hidden: bool = True) -> ExerciseGrader:
        """The grader of an exercise. It runs the hidden checks only if this judge does too."""
        return self._kept_grader(exercise_id, hidden=hidden and self._hidden)

    def _kept_grader(self, exercise_id: str, *, hidden: bool) -> ExerciseGrader:
        if (exercise_id, hidden) not in self._exercise_graders:
            self._exercise_graders[exercise_id, hidden] = self.new_exercise_grader(exercise_id, hidden=hidden)
        return self._exercise_graders[exercise_id, hidden]

    def new_exercise_grader(self, exercise_id: str, *, hidden: bool = True, seed: str | None = None) -> ExerciseGrader:
        """Make a grader that shares no baseline with the kept one, perhaps with another seed."""
        course = replace(self.course, seed=seed) if seed else self.course
        exercise = course.exercises[exercise_id]
        return ExerciseGrader(course, exercise, self._forkservers, self._sessions, hidden=hidden)

    def retry_if_sandbox_died(self, action: Callable[[], T]) -> T:
        """Do something again, from the start, if a process of the sandbox was lost."""
        for _ in range(_TRIES):
            try:
                return action()
            except OutOfPatience as why:
                raise Overran(str(why)) from None
            except SandboxDied as lost:
                reason = str(lost)
                self._forkservers.close()
        raise GraderFault(reason)

    def _hidden_points(self, exercise_id: str) -> float:
        checks = self.retry_if_sandbox_died(lambda: self._kept_grader(exercise_id, hidden=True).baseline.checks)
        return points(sum(check.points for check in checks.values() if check.hidden))


def assess(
    exercise_grader: ExerciseGrader,
    work: Work,
    *,
    is_authors: bool = False,
    gives_up: bool = False,
    lane: Lane | None = None,
) -> ExerciseResult:
    """Run, score and diagnose one piece of work.

    The author's own has its personal inputs from the reference's key, and is not searched for several slips.
    """
    baseline = exercise_grader.baseline
    result = ExerciseResult(exercise_grader.exercise.id, 0, 0)
    if baseline.checks and set(work.files) - {".proof", ".md"}:
        key = REFERENCE_KEY if is_authors else None
        run = exercise_grader.run(work, key=key, gives_up=gives_up, samples=not is_authors, lane=lane)
        _add_run(result, exercise_grader, run)
    else:
        message = "Nothing was handed in for this, or it is still the stub."
        result.checks = [unscored(each, "missing", message) for each in baseline.checks.values()]
    _complete(result, exercise_grader, work, lane)
    result.attempted = any(check.status not in ("missing", "blocked") for check in result.checks)
    return result


def _add_run(result: ExerciseResult, exercise_grader: ExerciseGrader, run: Run) -> None:
    """Add the scored checks, the notes, the figures and the diagnosis of a run."""
    baseline = exercise_grader.baseline
    result.checks = [score_check(each, run) for each in baseline.checks.values()]
    result.notes = list(dict.fromkeys(run.notes))
    if run.flooded:
        result.notes.append(FLOODED)
    result.metric = run.metric
    result.figures = [
        Figure(expected.title, run.figures[name].yours if name in run.figures else [], expected.yours)
        for name, expected in baseline.figures.items()
    ]
    result.mistakes, result.failure_key = exercise_grader.diagnose(run)
    result.held = run.held


def _complete(result: ExerciseResult, exercise_grader: ExerciseGrader, work: Work, lane: Lane | None = None) -> None:
    """Add the proofs, the totals, and what the work itself brings: its notes, files and signed name."""
    exercise = exercise_grader.exercise
    if exercise.theorems:
        from grader.judge.proofs import check_proofs

        with overrunning_after(QUICK_PROOF_SECONDS if lane is Lane.QUICK else None):
            to_human = exercise_grader.course.unverified_proofs == "human"
            proofs, notes = check_proofs(exercise.theorems, exercise.facts, work.files.get(".proof"), to_human=to_human)
        result.checks[:0] = proofs
        result.notes += notes
        if any(check.status == "fault" for check in proofs):
            result.held = "The proof checker failed."
    if exercise.questions:
        from grader.judge.questions import check_questions

        result.checks += check_questions(exercise, work.files.get(".md"))
    result.title, result.challenge = exercise.title, exercise_grader.challenge
    result.score = points(sum(check.score for check in result.checks))
    result.max_score = points(sum(check.max_score for check in result.checks))
    for check in result.checks:  # only now, so that three thirds make one
        check.score, check.max_score = points(check.score), points(check.max_score)
    result.hidden_points = exercise_grader.baseline.hidden_points
    result.notes[:0] = work.notes
    result.pictures = work.pictures
    result.held = result.held or work.held
    result.sources = [
        *(file for suffix, file in work.files.items() if suffix not in DATA_SUFFIXES),
        *work.helpers.values(),
    ]
    if signed := personal.signed_name(exercise, work):
        result.signed = signed
        modules = exercise_grader.suite.modules
        result.personal = personal.personal_statement(exercise_grader.course, exercise, work, modules)
