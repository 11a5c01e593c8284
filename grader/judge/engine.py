"""The judge: grades a student's work on an exercise."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Self, TypeVar

import msgspec
from msgspec.structs import replace

from grader.course.loading import shipped
from grader.course.model import HIDDEN_CHECKS, Course
from grader.errors import GraderFault, UserError
from grader.intake.submission import Work
from grader.judge import personal
from grader.judge.bench import Bench
from grader.judge.outcomes import Run
from grader.judge.rivals import grade_with_rivals
from grader.judge.scoring import score_check, unscored
from grader.judge.session import WarmSession
from grader.judge.verdicts import FLOODED
from grader.record import ExerciseResult, Figure, points
from grader.sandbox import forbidden, readable
from grader.sandbox.installation import is_installed
from grader.sandbox.libraries import top_module
from grader.sandbox.nursery import Nursery
from grader.sandbox.probe import probe
from grader.sandbox.process import Lost

T = TypeVar("T")
_TRIES = 4  # when a process of the sandbox is killed from outside


class Judge:
    """One to a process, in its main thread."""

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
        confinement = None
        if sandbox != "off":
            confinement = readable.confinement([*self._secrets, course.root], required=sandbox == "required")
        calls = [call for each in course.exercises.values() for calls in each.forbidden.values() for call in calls]
        self._nursery = Nursery(confinement, sorted(set(forbidden.expand(calls))))
        self._sessions: dict[frozenset[str], WarmSession] = {}
        self._benches: dict[str, Bench] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._nursery.close()
        while self._sessions:
            self._sessions.popitem()[1].close()

    def probe(self) -> None:
        """Raise UserError unless student code really is confined."""
        files = [
            path
            for exercise in self.course.exercises.values()
            for path in (exercise.folder / HIDDEN_CHECKS, exercise.solution_folder / f"{exercise.id}.py")
        ]
        self.patiently(lambda: probe(self._nursery, [*files, *self._secrets]))

    def grade(self, exercise_id: str, work: Work) -> ExerciseResult:
        return grade_with_rivals(work, lambda each: self._grade(exercise_id, each))

    def _grade(self, exercise_id: str, work: Work) -> ExerciseResult:
        bench = self.bench(exercise_id)
        baseline = self.patiently(lambda: bench.baseline)
        try:
            result = self.patiently(lambda: assess(bench, work))
        except GraderFault as fault:
            checks = [unscored(each, "fault", "The grader failed here.") for each in baseline.checks.values()]
            result = ExerciseResult(
                exercise_id, 0, 0, checks=checks, attempted=True, held=f"The grader failed: {fault}."
            )
            _complete(result, bench, work)
        if not self._hidden and not self.course.is_handout:
            result.hidden_points = self._hidden_points(exercise_id)
        return result

    def is_repeatable(self, exercise_id: str) -> bool:
        """Whether a result may be reused. It may not if the checks read something that can change unnoticed."""
        return not self.bench(exercise_id).reference_run.reads_outside

    def public_baseline(self, exercise_id: str) -> bytes:
        """What a handout needs in order to check and diagnose. It comes from the public checks alone."""
        bench = self.new_bench(exercise_id, hidden=False)
        self.patiently(bench.signatures)
        # The names of the reference's helpers are part of the solution.
        texts = [text for path, text in bench.examiner.modules.texts.items() if path.name != HIDDEN_CHECKS]
        public = set(re.findall(r"\w+", " ".join(texts)))
        known = bench.baseline.precedent
        precedent = replace(
            known,
            names=[name for name in known.names if name in public],
            modules={name: module for name, module in known.modules.items() if name in public},
        )
        baseline = replace(bench.baseline, precedent=precedent, hidden_points=self._hidden_points(exercise_id))
        return msgspec.msgpack.encode(baseline)

    def bench(self, exercise_id: str) -> Bench:
        if exercise_id not in self._benches:
            self._benches[exercise_id] = self.new_bench(exercise_id, hidden=self._hidden)
        return self._benches[exercise_id]

    def new_bench(self, exercise_id: str, *, hidden: bool = True, seed: str | None = None) -> Bench:
        course = replace(self.course, seed=seed) if seed else self.course
        exercise = course.exercises[exercise_id]
        return Bench(course, exercise, self._nursery, self._sessions, hidden=hidden)

    def patiently(self, action: Callable[[], T]) -> T:
        """Do something again, from the start, if a process of the sandbox was lost."""
        for _ in range(_TRIES):
            try:
                return action()
            except Lost as lost:
                reason = str(lost)
                self._nursery.close()
        raise GraderFault(reason)

    def _hidden_points(self, exercise_id: str) -> float:
        key = f"{exercise_id} with hidden checks"
        if key not in self._benches:
            self._benches[key] = self.new_bench(exercise_id)
        checks = self.patiently(lambda: self._benches[key].baseline.checks)
        return points(sum(check.points for check in checks.values() if check.hidden))


def assess(bench: Bench, work: Work, *, key: str | None = None) -> ExerciseResult:
    """The whole result for one piece of work."""
    baseline = bench.baseline
    result = ExerciseResult(bench.exercise.id, 0, 0)
    if baseline.checks and set(work.files) - {".proof"}:
        _add_run(result, bench, bench.run(work, key=key))
    else:
        message = "Nothing was handed in for this, or it is still the stub."
        result.checks = [unscored(each, "missing", message) for each in baseline.checks.values()]
    _complete(result, bench, work)
    result.attempted = any(check.status not in ("missing", "blocked") for check in result.checks)
    return result


def _add_run(result: ExerciseResult, bench: Bench, run: Run) -> None:
    baseline = bench.baseline
    discreet = ".csv" in bench.stubs  # a student's own data may be private
    result.checks = [score_check(each, run, discreet=discreet) for each in baseline.checks.values()]
    result.notes = list(dict.fromkeys(run.notes)) + [FLOODED] * run.flooded
    result.metric = run.metric
    result.figures = [
        Figure(expected.title, run.figures[name].yours if name in run.figures else [], expected.yours)
        for name, expected in baseline.figures.items()
    ]
    result.mistakes, result.failure_key = bench.diagnose(run)
    result.held = run.held


def _complete(result: ExerciseResult, bench: Bench, work: Work) -> None:
    exercise = bench.exercise
    if exercise.theorems:
        from grader.judge.proofs import check_proofs

        proofs, notes = check_proofs(exercise.theorems, exercise.facts, work.files.get(".proof"))
        result.checks[:0] = proofs
        result.notes += notes
        if any(check.status == "fault" for check in proofs):
            result.held = "The proof checker failed."
    result.title = exercise.title
    result.score = points(sum(check.score for check in result.checks))
    result.max_score = points(sum(check.max_score for check in result.checks))
    for check in result.checks:  # only now, so that three thirds make one
        check.score, check.max_score = points(check.score), points(check.max_score)
    result.hidden_points = bench.baseline.hidden_points
    result.notes[:0] = work.notes
    result.held = result.held or work.held
    result.sources = [*(file for suffix, file in work.files.items() if suffix != ".csv"), *work.helpers.values()]
    if signed := personal.signed_name(exercise, work):
        result.signed, result.personal = (
            signed,
            personal.personal_statement(bench.course, exercise, work, bench.examiner.modules),
        )
