"""One exercise, ready to judge: its baseline, its known mistakes, and the way to run any work through it."""

import contextlib
import hashlib
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from grader import __version__
from grader.course import solutions
from grader.course.model import BASELINE, Course, Exercise
from grader.errors import UserError
from grader.intake.submission import Work
from grader.judge import stubs
from grader.judge.behaviour import Behaviour, Signature, behaviour_of, failure_key, pattern_of
from grader.judge.diagnosis import diagnose
from grader.judge.examiner import Examiner, Run
from grader.judge.plan import Baseline
from grader.judge.session import WarmSession
from grader.judge.sitting import REFERENCE_KEY, Sitting
from grader.judge.verdicts import SKIPS, Case, evidence, lines_in
from grader.record import Mistake, Source
from grader.sandbox import forbidden, libraries
from grader.sandbox.nursery import Nursery
from grader.sandbox.program import Program
from grader.sandbox.remote import Remote
from grader.sandbox.startup import Job
from grader.text import decode

NOT_RUN = ("passed", "blocked", "missing")  # statuses that say nothing of how the code goes wrong
_EDIT_TIME_SHARE = 0.25  # an edit of the reference that needs more of the limit than this is taken to hang


class Bench:
    def __init__(
        self,
        course: Course,
        exercise: Exercise,
        nursery: Nursery,
        sessions: dict[frozenset[str], WarmSession],
        *,
        hidden: bool,
        cache: Path | None = None,
    ) -> None:
        self.course = course
        self.exercise = exercise
        self.hidden = hidden and not course.is_handout
        self.folder = str(exercise.folder.parent)
        self.examiner = Examiner(exercise, sessions)
        self._nursery = nursery
        self._cache = cache
        self._libraries = libraries.importable(course.libraries)
        self._forbidden = {name: forbidden.expand(calls) for name, calls in exercise.forbidden.items()}
        self._data = {name: (exercise.folder / name).read_bytes() for name in exercise.files}
        self.stubs = exercise.stubs()
        self.blank_answers = solutions.blank_answers(exercise)
        self._provided = {
            name[:-3]: Source(name, decode(data)) for name, data in self._data.items() if name.endswith(".py")
        }

    @cached_property
    def baseline(self) -> Baseline:
        if self.course.is_handout:
            try:
                return msgspec.msgpack.decode((self.exercise.folder / BASELINE).read_bytes(), type=Baseline)
            except (OSError, msgspec.DecodeError):
                raise UserError(f"{self.exercise.folder} is damaged. Get a fresh copy of the handout.") from None
        return self._reference[0]

    @property
    def reference_run(self) -> Run:
        return self._reference[1]

    def run(
        self,
        work: Work,
        *,
        key: str | None = None,
        quick: bool = False,
        figures: bool = True,
        stop_at_failure: bool = False,
    ) -> Run:
        """Run a piece of work. `quick` is for the author's own edits, which get less time."""
        baseline = self.baseline
        with contextlib.closing(self._remote(work, baseline, quick)) as remote:
            return self.examiner.run(
                remote,
                self._sitting(work, key or self.course.key),
                baseline.checks,
                hidden=self.hidden,
                figures=figures,
                stop_at_failure=stop_at_failure,
            )

    def diagnose(self, run: Run) -> tuple[list[Mistake], str]:
        """The known mistakes that a run shows, and a key that runs which fail alike share."""
        failed = self._behaviours(run)
        return (diagnose(self.signatures(), run.cases, failed), failure_key(failed)) if failed else ([], "")

    def lookalikes(self, run: Run) -> list[str]:
        """The known mistakes that fail some case just as this run does."""
        failed = self._behaviours(run).items()
        return [s.id for s in self.signatures() if any(c in s.fails and s.fails[c].matches(how) for c, how in failed)]

    def _behaviours(self, run: Run) -> dict[str, Behaviour]:
        return {name: behaviour_of(case, self.folder) for name, case in run.cases.items() if case.status not in NOT_RUN}

    def signatures(self) -> list[Signature]:
        """How each edit of each known mistake behaves."""
        if self.baseline.signatures is None:
            edits = [(each, files) for each, variants in solutions.mistakes(self.exercise) for files in variants]
            # Workers that start at different places share the work through the cache.
            start = os.getpid() * 7919 % len(edits) if edits and self._cache else 0
            order = [*range(start, len(edits)), *range(start)]
            found = {index: self._cached_signature(*edits[index]) for index in order}
            self.baseline.signatures = [found[index] for index in range(len(edits))]
        return self.baseline.signatures

    def signature(self, mistake: solutions.KnownMistake, run: Run) -> Signature:
        right = self.reference_run.cases
        counted = {name: case for name, case in run.cases.items() if name in right}
        return Signature(
            mistake.id,
            mistake.message,
            {name: pattern_of(c, right[name], self.folder) for name, c in counted.items() if c.status not in NOT_RUN},
            {name: sorted(case.trace.used) for name, case in counted.items() if case.status == "passed"},
        )

    def _cached_signature(self, mistake: solutions.KnownMistake, files: solutions.Files) -> Signature:
        path = None
        if self._cache:
            digest = hashlib.sha256(msgspec.msgpack.encode((self._fingerprint, mistake.id, mistake.message, files)))
            path = self._cache / digest.hexdigest()[:32]
            with contextlib.suppress(OSError, msgspec.DecodeError):
                return msgspec.msgpack.decode(path.read_bytes(), type=Signature)
        signature = self.signature(mistake, self.run(Work(files), key=REFERENCE_KEY, quick=True, figures=False))
        if path:
            with contextlib.suppress(OSError):  # a torn file doesn't decode, and is made again
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.write_bytes(msgspec.msgpack.encode(signature))
        return signature

    @cached_property
    def _fingerprint(self) -> Any:
        files = sorted(path for path in self.exercise.folder.iterdir() if path.is_file())
        parts = (__version__, np.__version__, self.course.seed, self.hidden, solutions.reference(self.exercise))
        contents = [*self.examiner.modules.texts.values(), *(path.read_bytes() for path in files)]
        return hashlib.sha256(msgspec.msgpack.encode((parts, contents))).digest()

    @cached_property
    def _reference(self) -> tuple[Baseline, Run]:
        work = Work(solutions.reference(self.exercise))
        with contextlib.closing(self._remote(work, None, quick=False)) as remote:
            run = self.examiner.run(remote, self._sitting(work, REFERENCE_KEY), None, hidden=self.hidden)
        self._require_sound(run)
        precedent, stub_functions = remote.objects.precedent, {}
        if ".py" in self.stubs and ".py" in work.files:
            precedent = replace(precedent, leaves_unwritten="NotImplementedError" in work.files[".py"].text)
            stub, solved = (Program("", files[".py"]) for files in (solutions.stub(self.exercise), work.files))
            stub_functions = stubs.to_be_written(stub, solved)
        checks = {name: check for name, check in run.checks.items() if check.cases}
        return Baseline(checks, precedent, stub_functions, run.figures), run

    def _require_sound(self, run: Run) -> None:
        where = f"exercises/{self.exercise.id}"
        failures = [
            *(("the top level of its checks", c) for c in run.broken.values() if not isinstance(c.error, SKIPS)),
            *((name.rpartition("#")[0], case) for name, case in run.cases.items() if case.status != "passed"),
            *run.figure_failures.items(),
        ]
        if failures:
            name, case = failures[0]
            raise UserError(f"{where}: the reference solution fails {name}.{self.explain(case, run)}")
        seen: set[str] = set()
        for check in run.checks.values():
            if unknown := [name for name in check.needs if name not in seen]:
                raise UserError(f"{where}: {check.id} needs `{unknown[0]}`, but no earlier test has that name.")
            seen.add(check.id)

    def explain(self, case: Case, run: Run) -> str:
        """A failure in full, for the author."""
        found = evidence(case, discreet=False)
        lines = [f"at {path}, line {line}" for path, line in lines_in(case, self.folder)[-1:]]
        message = case.message if case.incident or isinstance(case.error, AssertionError) else ""
        return "".join(f"\n    {each}" for each in [message, found.detail, *lines, *run.notes[:3]] if each)

    def _sitting(self, work: Work, key: str) -> Sitting:
        texts = {suffix: file.text for suffix, file in work.files.items()}
        return Sitting(self.exercise.id, self.course.seed, key, texts, self.blank_answers)

    def _remote(self, work: Work, baseline: Baseline | None, quick: bool) -> Remote:
        code = work.files.get(".py")
        main = {self.exercise.id: code or Source("", "")}
        programs = {
            name: Program(name, source) for name, source in (main | work.helpers | self._provided | main).items()
        }
        files = dict(self._data)
        if ".csv" in work.files:
            files[f"{self.exercise.id}.csv"] = work.files[".csv"].text.encode()
        limits = self.exercise.limits
        seconds = max(min(limits.seconds, 0.3), limits.seconds * _EDIT_TIME_SHARE) if quick else limits.seconds
        job = Job(programs, seconds, limits.memory_mb, self._libraries, files, self._forbidden)
        unwritten = stubs.left_unwritten(programs[self.exercise.id], baseline.stub_functions) if baseline else ()
        no_code = "" if code else f"{self.exercise.id}.py was not handed in, or is still the stub."
        return Remote(self._nursery, job, baseline.precedent if baseline else None, unwritten, no_code)
