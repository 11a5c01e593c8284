"""Grade hand-ins, Checks and Runs. In each lane students take turns, and slow work moves back a lane.

A hand-in is on disk before it comes here, and is found again after a restart. Checks and Runs live only in memory.
"""

import logging
import threading
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from typing import Literal, NamedTuple, Self

import msgspec
from django.db import Error as DatabaseError
from django.db import close_old_connections

from grader.api import Grader
from grader.errors import GraderFault, UserError
from grader.lanes import Lane, Overran
from grader.record import ExerciseResult
from grader.script_run import CaseScript, ScriptRun
from grader.site.coursework.attempts import keep_result
from grader.site.coursework.intake import Files
from grader.site.coursework.people import students
from grader.site.coursework.unlisted import Ids
from grader.site.grading.jobs import Job, Jobs, Outcome
from grader.site.grading.outdated import Digests, assigned, hold_older, result_digests
from grader.site.grading.turns import Turns
from grader.site.store.models import Attempt, Person
from grader.site.store.packing import unpack_work
from grader.submissions.submission import Work
from grader.workers import tasks

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Checks:
    """The grader of one version of the course."""

    grader: Grader
    digests: Digests
    with_older_results: set[Ids] = field(default_factory=set)  # and so far with none from these checks

    @classmethod
    def of(cls, grader: Grader) -> Self:
        """The checks that this grader has."""
        return cls(grader, result_digests(grader.course))


class _Result(NamedTuple):
    """A hand-in's result, on its way to the database."""

    job: Job
    attempt: Attempt
    result: ExerciseResult
    encoded: bytes
    checks: Checks


class Queue:
    """Feeds a `Grader`, once `start` has been called. Any thread may use it."""

    def __init__(self, checks: Checks) -> None:
        self.checks = checks
        self._storing = threading.Lock()  # no result is stored while the checks are replaced
        self._jobs = Jobs()
        self._lanes = {lane: Turns[Job]() for lane in Lane}
        self._results = SimpleQueue[_Result]()
        self._is_stopped = False
        self.can_grade = threading.Event()

    def start(self) -> None:
        """Start the workers, and have them prepare the assignments' exercises."""
        jobs = self.checks.grader.probe()
        for lane, threads in {Lane.QUICK: jobs, Lane.SLOW: jobs, Lane.LAST: (jobs + 1) // 2}.items():
            for _ in range(threads):
                threading.Thread(target=self._serve, args=[self._lanes[lane]], daemon=True).start()
        threading.Thread(target=self._store_results, daemon=True).start()
        self._prepare()
        self.can_grade.set()

    def stop(self) -> None:
        """Close the grader. Unfinished hand-ins are on disk, and wait for the next start."""
        self._is_stopped = True
        self.checks.grader.close(cancel=True)

    @contextmanager
    def replacing(self, checks: Checks) -> Iterator[None]:
        """Store no result during the block. If it succeeds, these checks grade all that has no result yet."""
        with self._storing:
            yield
            self.checks = checks
        self._prepare()

    def grade(self, attempt: Attempt) -> Job:
        """Have a queued attempt graded, unless that is under way."""
        if job := self._jobs.get(attempt.pk):
            return job
        work = unpack_work(attempt.work, self.checks.grader.course.exercises.get(attempt.exercise))
        return self._add(Job("hand-in", attempt.person_id, attempt.exercise, work, attempt, attempt.pk))

    def try_out(self, kind: Literal["check", "run"], person: Person, exercise: str, work: Work | Files) -> Job:
        """Have work checked or run, which leaves nothing stored."""
        return self._add(Job(kind, person.pk, exercise, work))

    def rerun(self, person: Person, exercise: str, work: Work, check: str) -> Job:
        """Have a failing public case written as a script. That is the spare workers' job, so it takes their lane."""
        return self._add(Job("rerun", person.pk, exercise, work, lane=Lane.SLOW, check=check))

    def find(self, job_id: uuid.UUID, person: Person) -> Job | None:
        """A person's unfinished job, or their Check or Run that finished lately."""
        job = self._jobs.get(job_id)
        return job if job and job.person_id == person.pk else None

    def outcome_soon(self, job: Job) -> Outcome | None:
        """A job's outcome, which is not redacted, if it comes within a short wait."""
        return job.outcome.result() if self._jobs.wait_for(job) else None

    def take_up_stored(self) -> None:
        """Queue the attempts that wait in the database."""
        waiting = Attempt.objects.filter(graded=None, exercise__in=self.checks.digests).order_by("received")
        for attempt_id in waiting.values_list("pk", flat=True):
            if not self._jobs.get(attempt_id) and (attempt := waiting.filter(pk=attempt_id).first()):
                self.grade(attempt)

    def _add(self, job: Job) -> Job:
        known = self._jobs.add(job)
        if known is job:
            self._lanes[job.lane].add(job.person_id, job)
        return known

    def _serve(self, turns: Turns[Job]) -> None:
        while not self._is_stopped:
            with turns.turn() as job:
                self._take_turn(job, self.checks)

    def _take_turn(self, job: Job, checks: Checks) -> None:
        if job.attempt and job.exercise not in checks.digests:  # it waits in the database for its exercise to return
            self._jobs.finish(job, None)
            return
        try:
            outcome, encoded = _do(checks.grader, job)
        except Overran:
            job.lane = Lane(job.lane + 1)
            self._again(job)
            return
        except Exception as error:
            if self._is_stopped:
                return
            if checks is not self.checks:
                self._again(job)
                return
            is_unforeseen = not isinstance(error, GraderFault | UserError)
            # It may show hidden checks, so only the log has it.
            log.error("%s can't be graded: %s", job.exercise, error, exc_info=is_unforeseen)
            outcome = _failure(job)
            encoded = msgspec.json.encode(outcome)
        if job.attempt and isinstance(outcome, ExerciseResult):
            self._results.put(_Result(job, job.attempt, outcome, encoded, checks))
        else:
            self._jobs.finish(job, outcome, len(encoded))

    def _again(self, job: Job) -> None:
        self._lanes[job.lane].add(job.person_id, job)

    def _store_results(self) -> None:
        """Store each hand-in's result. One thread does so, which spares workers the wait and PostgreSQL connections."""
        while True:
            self._store(self._results.get())

    def _store(self, graded: _Result) -> None:
        try:
            with self._storing:
                if graded.checks is not self.checks:
                    self._again(graded.job)
                    return
                _keep(graded)
        except Exception as error:  # the attempt stays queued in the database, and is taken up again
            log.error("A result can't be stored: %s", error, exc_info=not isinstance(error, DatabaseError))
            close_old_connections()
            self._jobs.finish(graded.job, None)
        else:
            self._jobs.finish(graded.job, graded.result)

    def _prepare(self) -> None:
        grader = self.checks.grader
        names = assigned(grader.course)
        for name, future in zip(names, grader.prepare_when_idle(names), strict=True):
            future.add_done_callback(partial(self._log_failure, self.checks, name))

    def _log_failure(self, checks: Checks, exercise: str, prepared: Future[None]) -> None:
        if (error := prepared.exception()) and checks is self.checks and not self._is_stopped:
            log.error("%s can't be graded: %s", exercise, error)


def _do(grader: Grader, job: Job) -> tuple[Outcome, bytes]:
    """Run or grade a job. Returns the outcome, and the same encoded."""
    if not isinstance(job.work, Work):
        run = grader.submit_run(job.exercise, job.work, lane=job.lane).result()
        return run, msgspec.msgpack.encode(run)
    if job.kind == "rerun":
        request = tasks.Rerun(job.exercise, job.work, job.check)
        script = grader.submit_calls(partial(tasks.case_script, lane=job.lane), [request])[0].result()
        return script, msgspec.msgpack.encode(script)
    [future] = grader.submit_work([(job.exercise, job.work)], hidden=job.kind == "hand-in", lane=job.lane)
    return future.result().decoded(), future.result().json


def _keep(graded: _Result) -> None:
    attempt, checks = graded.attempt, graded.checks
    ids = Ids(attempt.assignment, attempt.exercise)
    is_first = ids in checks.with_older_results and not graded.result.is_in_doubt
    if is_first and students().filter(pk=attempt.person_id).exists():
        hold_older(ids, checks.digests)
        checks.with_older_results.remove(ids)
    keep_result(attempt, graded.result, graded.encoded, checks.digests[attempt.exercise])


def _failure(job: Job) -> Outcome:
    if job.kind in ("run", "rerun"):
        apology = "The site failed to run this, through no fault of yours. Try again."
        return ScriptRun(error=apology) if job.kind == "run" else CaseScript(refusal=apology)
    return ExerciseResult(job.exercise, 0, 0, held="The grader failed. No attempt was spent.")
