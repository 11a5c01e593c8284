"""Grade one exercise: run its reference and its known mistakes once, and then any work against them."""

import os
import sys
from functools import cached_property, partial

import msgspec
from msgspec.structs import replace

from grader.cache import Cache
from grader.course import solutions
from grader.course.model import BASELINE, REFERENCE_KEY, Course, Exercise
from grader.digests import checks_digest, code_digest, digest
from grader.errors import UserError
from grader.formats.kinds import DATA_SUFFIXES
from grader.judge import stubs
from grader.judge.baseline import Baseline
from grader.judge.case_names import CaseName, check_of
from grader.judge.checks.context import CheckContext
from grader.judge.diagnosis.behaviour import Behaviour, Signature, failure_key, pattern_of
from grader.judge.diagnosis.naming import diagnose, only_hangs
from grader.judge.diagnosis.reach import is_as_a_whole_run, unreached_cases
from grader.judge.diagnosis.several import Reference, SeveralSlips
from grader.judge.outcomes import CaseResult, Run
from grader.judge.refusals.failures import describe_failure
from grader.judge.runners.cases import needing_changes
from grader.judge.runners.session import WarmSession
from grader.judge.runners.suite import RunRequest, Suite
from grader.judge.student_code import student_code
from grader.lanes import QUICK_SCRIPT_SECONDS, Lane, quick_seconds
from grader.record import Challenge, Metric, Mistake, as_shown
from grader.sandbox import (
    ForkServerClient,
    Job,
    Patience,
    expand_forbidden,
    importable_modules,
    installed_releases,
    is_installed,
    prefetch,
    run_script,
)
from grader.script_run import CaseScript, ScriptRun
from grader.submissions.submission import Work

_EDIT_TIME_SHARE = 0.25  # an edit of the reference that needs more of the limit than this is taken to hang
_DIVERGED = (
    "{} and the checks change more, or larger, lists, dicts or arrays that both hold than can be kept in step. "
    "Have the checks pass and keep copies, or raise `limits`."
)


class ExerciseGrader:
    """Runs and diagnoses work on one exercise.

    A `Judge` has one for each exercise. It keeps what all students share: the `Baseline` from the reference's run, and
    how the known mistakes behave. Its one `Suite` runs the checks, and returns a `Run` for each piece of work.
    """

    def __init__(
        self,
        course: Course,
        exercise: Exercise,
        forkservers: ForkServerClient,
        sessions: dict[frozenset[str], WarmSession],
        *,
        hidden: bool,
    ) -> None:
        self.course = course
        self.exercise = exercise
        self.hidden = hidden and not course.is_handout
        self._forkservers = forkservers
        self._learnt: dict[int, Signature] = {}  # by place in `_edits`
        self.an_edit_was_held = False  # so what was learnt of it may be the machine's doing
        self._first_edit = os.getpid() * 7919
        self.suite = Suite(exercise, forkservers, sessions)
        self._libraries = importable_modules(course.libraries)
        self._forbidden = {name: expand_forbidden(calls) for name, calls in exercise.forbidden.items()}
        self._data = {name: (exercise.folder / name).read_bytes() for name in exercise.files}
        self.stubs = exercise.stubs()
        self.private_data = not self.stubs.keys().isdisjoint(DATA_SUFFIXES)  # a student's own data may be private
        self.blank_answers = solutions.blank_answers(exercise)
        self.code = student_code(exercise, self._data, hidden=self.hidden)

    @cached_property
    def baseline(self) -> Baseline:
        """The checks and their points: from the reference's run, or in a handout from its stored copy."""
        if self.course.is_handout:
            try:
                return msgspec.msgpack.decode((self.exercise.folder / BASELINE).read_bytes(), type=Baseline)
            except (OSError, msgspec.DecodeError):
                raise UserError(
                    f"{self.exercise.folder} is damaged, or from another version of Eigengrade. "
                    "Run `python eigengrade.py check`, or get a fresh copy of the handout."
                ) from None
        baseline, _ = self._reference
        return baseline

    @property
    def reference_run(self) -> Run:
        """The run of the reference solution. A handout has none."""
        _, run = self._reference
        return run

    @cached_property
    def challenge(self) -> Challenge | None:
        """What the leaderboard ranks, if the checks measure anything."""
        if not (metric := self._metric):
            return None
        pars = {name: as_shown(par) for name, par in metric.pars.items()}
        return Challenge(metric.name, check_of(metric.case), pars, metric.higher_is_better)

    @property
    def _metric(self) -> Metric | None:
        return None if self.course.is_handout else self.reference_run.metric

    def import_ahead(self, work: Work) -> None:
        """Start importing the libraries that the work and the checks need, side by side to save time."""
        if work.files:
            self._import_ahead(self._job(work, quick=False))

    def run(
        self,
        work: Work,
        *,
        key: str | None = None,
        quick: bool = False,
        figures: bool = True,
        stop_at_failure: bool = False,
        gives_up: bool = False,
        samples: bool = False,
        scripts: bool = False,
        unreached: dict[CaseName, set[str]] | None = None,
        lane: Lane | None = None,
    ) -> Run:
        """Run a piece of work.

        `quick` is for the author's own edits, which get less time. With `gives_up`, a function has only one timeout.
        With `samples`, a function that fails is asked some more calls, so that several slips can be named.
        With `scripts`, the feedback on a failed public case has a script that reruns it.
        The `unreached` cases pass without being run.
        """
        job = self._job(work, quick)
        job.gives_up = gives_up
        if lane is Lane.QUICK:
            job.patience = Patience(quick_seconds(0 if self.course.is_handout else self.reference_run.seconds))
        elif lane is Lane.SLOW:
            job.patience = Patience(outlasts_timeouts=gives_up)
        asked = stubs.Names(list(self.baseline.stub_functions), self.baseline.stub_variables)
        job.functions = [name.rpartition(".")[2] for name in asked.functions]
        if job.package:
            job.package.modules = self.baseline.modules
        new_context = partial(self._context, work, key or self.course.key, self._metric, scripts=scripts)
        request = RunRequest(
            job=job,
            context=new_context(),
            hidden=self.hidden,
            no_code=self.code.why_no_code(work),
            plan=self.baseline.checks,
            profile=self.baseline.profile,
            unwritten=self.code.unwritten(job, asked),
            variables=[name.rpartition(".")[2] for name in asked.variables],
            figures=figures,
            private_data=self.private_data,
            stop_at_failure=stop_at_failure,
            samples=self.slips.samples() if samples else {},
            unreached=unreached or {},
        )
        run = self.suite.run(request)
        if samples and self.slips.learn_for(run.cases):
            run = self.suite.run(replace(request, context=new_context(), samples=self.slips.samples()))
        if run.diverged:
            request = replace(request, context=new_context(), samples=self.slips.samples() if samples else {})
            run = self._thoroughly(request, run)
            run.held = run.held or (_DIVERGED.format("The code") if run.diverged else "")
        if run.scored_on_mutated_input:
            # Code that zeroes X and returns zeros would pass `f(X) == X.var()`. A pass must hold for the real input.
            again = replace(request, context=new_context(), figures=False, on_copies=True, samples={})
            run.keep_only_points_of(self.suite.run(again))
        return run

    def _thoroughly(self, request: RunRequest, first: Run) -> Run:
        """Run again with far more containers kept in step. It counts as diverged if that takes too much."""
        request.thorough = True
        run = self.suite.run(request)
        run.diverged |= not _past_a_limit(run) <= _past_a_limit(first)
        return run

    def case_script(self, work: Work, check_id: str, lane: Lane | None) -> CaseScript:
        """The script of the first case of a public check that fails on this work."""
        run = self.run(work, figures=False, gives_up=True, scripts=True, lane=lane)
        failed = (case.feedback for name, case in run.cases.items() if check_of(name) == check_id and case.feedback)
        nothing = CaseScript(refusal="That check no longer fails on a call of your code. Check again.")
        return next((each.script for each in failed if each.script), nothing)

    def run_script(self, work: Work, lane: Lane | None) -> ScriptRun:
        """Run a piece of work as a script. It may plot even in a course whose checks have no matplotlib."""
        job = self._job(work, quick=False)
        if lane is Lane.QUICK:
            job.patience = Patience(QUICK_SCRIPT_SECONDS)
        if is_installed("matplotlib"):
            job.libraries = importable_modules([*self.course.libraries, "matplotlib"])
        return run_script(self._forkservers.child, job)

    def diagnose(self, run: Run) -> tuple[list[Mistake], str]:
        """The known mistakes that a run shows, and a key that runs which fail alike share."""
        failed = self._behaviours(run)
        if not failed:
            return [], ""
        if only_hangs(run.cases, failed):  # so the mistakes need not be run
            return [], failure_key(failed)
        explanations = self.slips.explain(run.sample_cells, run.cases) if run.sample_cells else []
        return diagnose(self.signatures(), run.cases, failed, explanations), failure_key(failed)

    @cached_property
    def slips(self) -> SeveralSlips:
        """What tells several slips in one function apart."""
        if self.course.is_handout or not solutions.mistakes_file(self.exercise).is_file():
            return SeveralSlips(self.baseline, self.signatures)
        key = "" if self.reference_run.reads_outside else self._fingerprint
        reference = Reference(self.exercise, self._reference_files, self.reference_run, lambda: self._mistakes, key)
        return SeveralSlips(self.baseline, self.signatures, reference)

    def lookalikes(self, run: Run) -> list[str]:
        """The known mistakes that fail some case just as this run does."""
        failed = self._behaviours(run).items()
        return [s.id for s in self.signatures() if any(c in s.fails and s.fails[c].matches(how) for c, how in failed)]

    def _behaviours(self, run: Run) -> dict[CaseName, Behaviour]:
        return {name: case.behaviour for name, case in run.cases.items() if case.behaviour}

    def signatures(self) -> list[Signature]:
        """How each edit of each known mistake behaves."""
        if self.baseline.signatures is None:
            while self.learn_an_edit():
                pass
            self.baseline.signatures = [self._learnt[index] for index in range(len(self._edits))]
        return self.baseline.signatures

    def learn_an_edit(self) -> bool:
        """Find how one more edit of a known mistake behaves, and say whether there was one."""
        if self.baseline.signatures is not None or len(self._learnt) == len(self._edits):
            return False
        # Workers that start at different places share the work through the cache.
        index = (self._first_edit + len(self._learnt)) % len(self._edits)
        self._learnt[index] = self._signature(*self._edits[index])
        return True

    @cached_property
    def _mistakes(self) -> list[tuple[solutions.KnownMistake, list[solutions.Files]]]:
        return solutions.mistakes(self.exercise)

    @cached_property
    def _edits(self) -> list[tuple[solutions.KnownMistake, solutions.Files]]:
        return [(each, files) for each, variants in self._mistakes for files in variants]

    def run_mistake(self, mistake: solutions.KnownMistake, files: solutions.Files) -> tuple[Signature, Run]:
        """Run one edit, and remember how it behaves."""
        run_edit = partial(self.run, Work(files), key=REFERENCE_KEY, quick=True, figures=False)
        may_skip = self.suite.has_independent_cases
        unreached = unreached_cases(self._reference_files, files, self.reference_run) if may_skip else {}
        run = run_edit(unreached=unreached)
        if unreached and not is_as_a_whole_run(run, self.reference_run):
            run = run_edit()
        right = self.reference_run.cases
        counted = {name: case for name, case in run.cases.items() if name in right}
        signature = Signature(
            mistake.id,
            mistake.message,
            {name: pattern_of(case.behaviour, right[name].results) for name, case in counted.items() if case.behaviour},
            {name: sorted(case.used) for name, case in counted.items() if case.status == "passed"},
        )
        self.an_edit_was_held |= bool(run.held)
        if not (run.held or self.reference_run.reads_outside):
            Cache().set(self._key(files), msgspec.msgpack.encode(signature))
        return signature, run

    def _signature(self, mistake: solutions.KnownMistake, files: solutions.Files) -> Signature:
        """How one edit behaves: from the cache, or else by running it."""
        if stored := Cache().get(self._key(files)):
            return replace(msgspec.msgpack.decode(stored, type=Signature), id=mistake.id, message=mistake.message)
        signature, _ = self.run_mistake(mistake, files)
        return signature

    def _key(self, files: solutions.Files) -> str:
        return self._fingerprint + "".join(source.text for source in files.values())

    @cached_property
    def _fingerprint(self) -> str:
        """A digest of all else that an edit's behaviour depends on. It holds no file's time, so copies can use it."""
        parts = (
            code_digest(),
            sys.version,
            installed_releases(),
            self.course.seed if self.hidden else "",
            self._libraries,
            self._reference_files,
            checks_digest(self.course, self.exercise),
            list(self.suite.modules.texts.values()),  # as they were loaded, which may be before an edit
        )
        return digest(parts)

    @cached_property
    def _reference_files(self) -> solutions.Files:
        return solutions.reference(self.exercise)

    @cached_property
    def _reference(self) -> tuple[Baseline, Run]:
        work = Work(self._reference_files)
        job = self._job(work, quick=False)
        self._import_ahead(job)
        request = RunRequest(
            job=job, context=self._context(work, REFERENCE_KEY), hidden=self.hidden, no_code=self.code.why_no_code(work)
        )
        run = self.suite.run(request)
        if run.patches_unseen and not run.refusal and not run.lacks:
            run = self.suite.run(request)  # it finds those libraries imported
        while not run.lacks <= request.permissions:
            request.permissions |= run.lacks
            run = self.suite.run(request)
        if run.diverged and not run.refusal:
            run = self._thoroughly(request, run)
            run.refusal = run.refusal or (_DIVERGED.format("the reference solution") if run.diverged else "")
        self._require_sound(run)
        assert run.profile
        if run.saw_changed_copies:
            without = self.suite.run(replace(request, on_copies=True))
            failed = [name for name in run.cases if name not in without.cases or without.cases[name].status != "passed"]
            run.profile.permissions |= dict.fromkeys(
                map(needing_changes, ["import", *failed] if without.broken else failed)
            )
        profile = replace(run.profile, leaves_unwritten=self.code.raises_on_purpose(job))
        asked = self.code.to_write(job)
        checks = {name: check for name, check in run.checks.items() if check.cases}
        baseline = Baseline(checks, profile, asked.functions, run.figures, stub_variables=asked.variables)
        baseline.modules = job.package.modules if job.package else []
        return baseline, run

    def _require_sound(self, run: Run) -> None:
        """Raise UserError unless the reference's run can serve as the baseline."""
        where = f"exercises/{self.exercise.id}"
        if run.refusal:
            raise UserError(f"{where}: {run.refusal}")
        failures = [
            *(("the top level of its checks", c) for c in run.broken.values() if not c.skipped),
            *((check_of(name), case) for name, case in run.cases.items() if case.status != "passed"),
            *run.figure_failures.items(),
        ]
        if failures:
            name, case = failures[0]
            complaint = describe_failure(self.course, self.exercise, run, name, case, self.explain(case, run))
            raise UserError(f"{where}: {complaint}")
        seen: set[str] = set()
        for check in run.checks.values():
            if unknown := [name for name in check.needs if name not in seen]:
                raise UserError(f"{where}: {check.id} needs `{unknown[0]}`, but no earlier test has that name.")
            seen.add(check.id)

    def explain(self, case: CaseResult, run: Run) -> str:
        """Describe a failure in full, for the author."""
        return "".join(f"\n    {each}" for each in [run.held, *case.explanation, *run.notes[:3]] if each)

    def _context(self, work: Work, key: str, metric: Metric | None = None, *, scripts: bool = False) -> CheckContext:
        texts = {key: file.text for key, file in self.code.whole(work).items()}
        context = CheckContext(self.exercise.id, self.course.seed, key, texts, self.blank_answers)
        context.reference_metric, context.answers_file = metric, work.files.get(".yaml")
        context.wants_scripts = scripts
        return context

    def _job(self, work: Work, quick: bool) -> Job:
        files = dict(self._data)
        for suffix in work.files.keys() & DATA_SUFFIXES:
            files[self.exercise.id + suffix] = work.files[suffix].text.encode()
        limits = self.exercise.limits
        seconds = max(min(limits.seconds, 0.3), limits.seconds * _EDIT_TIME_SHARE) if quick else limits.seconds
        job = Job({}, seconds, limits.memory_mb, self._libraries, files, self._forbidden)
        self.code.add_to(job, work)
        return job

    def _import_ahead(self, job: Job) -> None:
        if needed := job.preloaded:
            prefetch(needed)
        self.suite.import_ahead(self._libraries, hidden=self.hidden)


def _past_a_limit(run: Run) -> set[str]:
    return {name for name, case in (run.cases | run.broken).items() if case.status in ("timeout", "memory")}
