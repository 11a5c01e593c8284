"""The hand-ins, Checks and Runs that this process knows of, and the requests that wait for them."""

import threading
import time
import uuid
from collections import Counter, deque
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from grader.lanes import Lane
from grader.record import ExerciseResult
from grader.script_run import CaseScript, ScriptRun
from grader.site.coursework.intake import Files
from grader.site.coursework.refusals import TooOften
from grader.site.store.models import Attempt
from grader.submissions.submission import Work

MOST_TRIALS = 20  # unfinished Checks and Runs of one person
KEPT_SECONDS = 120  # a finished Check or Run, for its owner to fetch
KEPT_BYTES = 100_000_000  # of all those
WAIT_SECONDS = 2
# Each request that waits has one of the server's threads, so neither one person nor slow work may have them all.
MOST_WAITING = {Lane.QUICK: 32, Lane.SLOW: 12, Lane.LAST: 8}
MOST_WAITING_OF_ONE = 8

Kind = Literal["hand-in", "check", "run", "rerun"]
Outcome = ExerciseResult | ScriptRun | CaseScript


@dataclass(eq=False)
class Job:
    """One piece of work to grade or run."""

    kind: Kind
    person_id: int
    exercise: str
    work: Work | Files  # a Run takes files as they are
    attempt: Attempt | None = None
    id: uuid.UUID = field(default_factory=uuid.uuid4)
    lane: Lane = Lane.QUICK
    check: str = ""  # whose failing case a rerun wants
    outcome: Future[Outcome | None] = field(default_factory=Future)  # none if it is to be tried again


class _Kept(NamedTuple):
    id: uuid.UUID
    since: float
    size: int


class Jobs:
    """The unfinished jobs, and the Checks and Runs that finished lately. Any thread may use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # guards all that follows
        self._by_id: dict[uuid.UUID, Job] = {}
        self._trials: dict[int, list[Job]] = {}  # by person, those that are unfinished
        self._kept: deque[_Kept] = deque()
        self._kept_bytes = 0
        self._waiting_in: Counter[Lane] = Counter()
        self._waiting_of: Counter[int] = Counter()

    def get(self, job_id: uuid.UUID) -> Job | None:
        """The job with this id."""
        return self._by_id.get(job_id)

    def add(self, job: Job) -> Job:
        """Take a new job and return it, or return the unfinished one that is the same."""
        with self._lock:
            if not job.attempt:
                trials = self._trials.setdefault(job.person_id, [])
                for each in trials:
                    if (each.kind, each.exercise, each.check, each.work) == (
                        job.kind,
                        job.exercise,
                        job.check,
                        job.work,
                    ):
                        return each
                if len(trials) >= MOST_TRIALS:
                    raise TooOften("Your earlier requests are still waiting. Try again in a moment.")
                trials.append(job)
            return self._by_id.setdefault(job.id, job)

    def finish(self, job: Job, outcome: Outcome | None, size: int = 0) -> None:
        """Give a job its outcome. A Check or Run is kept for a while, and the database knows of a hand-in."""
        with self._lock:
            if job.attempt:
                del self._by_id[job.id]
            else:
                self._keep(job, size)
        job.outcome.set_result(outcome)

    def wait_for(self, job: Job) -> bool:
        """Wait a little for a job, if a thread can be spared for that, and say whether it has finished."""
        lane, person = job.lane, job.person_id
        with self._lock:
            if self._waiting_in[lane] >= MOST_WAITING[lane] or self._waiting_of[person] >= MOST_WAITING_OF_ONE:
                return job.outcome.done()
            self._waiting_in[lane] += 1
            self._waiting_of[person] += 1
        try:
            return bool(wait([job.outcome], WAIT_SECONDS).done)
        finally:
            with self._lock:
                self._waiting_in[lane] -= 1
                self._waiting_of[person] -= 1

    def _keep(self, trial: Job, size: int) -> None:
        self._trials[trial.person_id].remove(trial)
        trial.work = {}
        self._kept.append(_Kept(trial.id, time.monotonic(), size))
        self._kept_bytes += size
        while len(self._kept) > 1 and self._is_time_to_drop(self._kept[0]):
            oldest = self._kept.popleft()
            self._kept_bytes -= oldest.size
            del self._by_id[oldest.id]

    def _is_time_to_drop(self, kept: _Kept) -> bool:
        return self._kept_bytes > KEPT_BYTES or kept.since < time.monotonic() - KEPT_SECONDS
