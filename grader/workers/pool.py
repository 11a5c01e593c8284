"""Worker processes on this machine, each with a judge. A worker's death costs nothing but time."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from grader.errors import GraderFault, UserError
from grader.machine import CAN_FORK, usable_cores
from grader.workers.backlog import Backlog, Pending
from grader.workers.executor import CHUNK_ITEMS, Argument, Result, already_closed, claim, closed_early, settle
from grader.workers.link import Link
from grader.workers.processes import Processes
from grader.workers.warming import Step, WarmUp
from grader.workers.worker import SLOW_CALL_SECONDS, Chunk, JudgeSettings, WorkerDied

if TYPE_CHECKING:
    from grader.judge.engine import Judge

ATTEMPTS = 4  # an item is given up after this many deaths
CHUNK_SECONDS = 0.2  # long enough to hide the cost of a message, short enough to share the work evenly
STALLED_SECONDS = 2 * SLOW_CALL_SECONDS  # of silence, after which a worker will not go on with its chunk
CLOSING_SECONDS = 10
SPARES_PER_JOB = 2


class Pool:
    """Up to `jobs` workers, started when they are first needed. Each has a thread here that waits for it."""

    def __init__(self, settings: JudgeSettings, jobs: int, processes: Processes | None = None) -> None:
        self._settings = settings
        self._jobs = jobs
        self._processes = processes or Processes()
        self._changed = threading.Condition()  # guards all that follows
        self._waiting = Backlog()
        # What is left of each worker's chunk, and when the first call of that began.
        self._under_way: dict[Link, tuple[list[Pending], float]] = {}
        self._warm_ups: list[WarmUp] = []
        self._spares: Pool | None = None
        self._threads: list[threading.Thread] = []
        self._busy = 0
        self._working = 0  # workers that have started, and are not known to have died
        self._owner = os.getpid()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def jobs(self) -> int:
        """As `Executor.jobs`."""
        return self._jobs

    def submit(
        self,
        function: Callable[["Judge", Argument], Result],
        items: Sequence[Argument],
        *,
        spare: bool = False,
        exercises: Sequence[str] = (),
    ) -> list[Future[Result]]:
        """As `Executor.submit`."""
        with self._still_open():
            if spare:
                settings = replace(self._settings, is_spare=True)
                self._spares = self._spares or Pool(settings, SPARES_PER_JOB * self._jobs, self._processes)
                return self._spares.submit(function, items, exercises=exercises)
            calls = [Pending(function, item, Future(), about or "") for item, about in zip_longest(items, exercises)]
            self._waiting.extend(calls)
            self._start_threads(self._busy + len(self._waiting))
            self._changed.notify(len(calls))
        return [call.future for call in calls]

    def warm(self, step: Step, items: Sequence[Any]) -> list[Future[None]]:
        """As `Executor.warm`."""
        warm_ups = [WarmUp(step, item) for item in items]
        with self._still_open():
            self._warm_ups += warm_ups
            self._start_threads(usable_cores())
            self._changed.notify_all()
        return [each.future for each in warm_ups]

    @contextlib.contextmanager
    def _still_open(self) -> Iterator[None]:
        """Hold the lock of a pool that may be used."""
        if os.getpid() != self._owner:
            raise UserError("A grader can't be used after a fork. Make one in each process.")
        with self._changed:
            if self._closed:
                raise already_closed()
            yield

    def close(self, *, wait: bool = True) -> None:
        """As `Executor.close`."""
        if os.getpid() != self._owner:
            return  # the workers are the parent's
        with self._changed:
            self._closed, in_use = True, self._busy > 0
            self._changed.notify_all()
        self._fail_waiting(closed_early())
        if self._spares:
            self._spares.close(wait=False)
        self._processes.no_more_workers()
        if in_use:
            self._processes.end()
        if wait:
            for thread in [*self._threads, *(self._spares._threads if self._spares else ())]:
                if thread is not threading.current_thread():
                    thread.join(CLOSING_SECONDS)
            self._processes.end()

    def _start_threads(self, wanted: int) -> None:
        while len(self._threads) < min(self._jobs, wanted):
            thread = threading.Thread(target=self._serve, name="eigengrade-worker", daemon=True)
            try:
                thread.start()
            except RuntimeError as error:
                if not self._threads:
                    self._fail_waiting(GraderFault(f"no worker could start ({error})."))
                return
            self._threads.append(thread)

    def _serve(self) -> None:
        """Feed one worker, and replace it when it dies."""
        link, size = None, 1
        while chunk := self._take_chunk(size):
            try:
                link = link or self._connect()
                started, count = time.monotonic(), len(chunk)
                results = self._work_through(link, chunk)
                pace = count / max(time.monotonic() - started, 1e-6)
                size = max(1, min(CHUNK_ITEMS, int(pace * CHUNK_SECONDS)))
            except WorkerDied as death:
                link, size, chunk = None, 1, self._retry(chunk)
                results = [closed_early() if self._closed else death] * len(chunk)
            except Exception as error:
                if not link and self._leave_to_others(chunk):
                    return
                if not link:  # no worker can start, so the rest would fail alike
                    self._fail_waiting(error)
                results = [error] * len(chunk)
            self._finish(chunk, results)
        if link:
            link.close()

    def _work_through(self, link: Link, chunk: list[Pending]) -> list[Any]:
        """Have a worker make calls, and settle them until its last answer. Return the results of what `chunk` has left.

        Calls behind a slow one go back to the queue, so that an endless loop holds up only itself.
        """
        try:
            with self._changed:
                self._under_way[link] = chunk, time.monotonic()
                request = Chunk([(call.function, call.item) for call in chunk], self._cores_for_this_worker())
            result, is_last = link.ask(request)
            while not is_last:
                with self._changed:
                    # A worker that was only starved may answer what was put back.
                    call = chunk.pop(0) if chunk else None
                    self._under_way[link] = chunk, time.monotonic()
                if call:
                    settle(call.future, result)
                result, is_last = link.next_reply()
            with self._changed:
                self._put_back_rest(chunk)
                return [closed_early() if place else result for place in range(len(chunk))]
        finally:
            with self._changed:
                del self._under_way[link]

    def _cores_for_this_worker(self) -> list[int]:
        """One core of its own while there is a busy worker for each, and else all.

        A worker and its child take turns. Left free, they often wake on a busy core while their own stands idle.
        """
        cores = sorted(os.sched_getaffinity(0)) if CAN_FORK else []
        if self._settings.is_spare or not self._busy == len(self._threads) == len(cores):
            return cores
        return [cores[self._threads.index(threading.current_thread())]]

    def _put_back_rest(self, chunk: list[Pending]) -> None:
        """Move all but a chunk's first call to the front of the queue, unless the pool is closed."""
        if len(chunk) > 1 and not self._closed:
            self._waiting.extendleft(reversed(chunk[1:]))
            del chunk[1:]
            self._changed.notify_all()

    def _finish(self, chunk: list[Pending], results: list[Any]) -> None:
        with self._changed:
            self._busy -= 1
        for call, result in zip(chunk, results, strict=True):
            settle(call.future, result)
        chunk.clear()  # an idle thread must not keep the caller's objects alive

    def _leave_to_others(self, chunk: list[Pending]) -> bool:
        """If other workers are running, give them the calls of one that can't start, and do with one fewer."""
        with self._changed:
            if self._closed or not self._working:
                return False
            self._waiting.extendleft(chunk)
            self._threads.remove(threading.current_thread())
            self._busy -= 1
            self._jobs -= 1
            self._changed.notify_all()
            return True

    def _connect(self) -> Link:
        """Start a worker, and wait until its judge has passed the probe."""
        for _ in range(2 * ATTEMPTS):  # one supervisor's death can cost two tries
            with self._changed:  # by now `submit` has started every thread that it needs
                alone = len(self._threads) == 1 and not self._settings.is_spare
            try:
                link = Link(self._processes, alone=alone)
                link.ask(self._settings)
                with self._changed:
                    self._working += 1
                return link
            except (WorkerDied, EOFError, OSError) as error:
                reason = error
        raise closed_early() if self._closed else GraderFault(f"no worker could start ({reason}).")

    def _take_chunk(self, size: int) -> list[Pending]:
        """Wait for work. Nothing means that the pool is closed."""
        with self._changed:
            while not self._closed:
                for others, began in self._under_way.values():
                    if time.monotonic() - began > STALLED_SECONDS:
                        self._put_back_rest(others)
                if chunk := self._next_calls(size) if self._waiting else self._next_step():
                    self._busy += 1
                    return chunk
                if not self._waiting:
                    self._changed.wait(SLOW_CALL_SECONDS if self._busy else None)
            return []

    def _next_calls(self, size: int) -> list[Pending]:
        calls = self._waiting.take(threading.current_thread(), min(size, 1 + len(self._waiting) // (2 * self._jobs)))
        return [call for call in calls if claim(call.future)]

    def _next_step(self) -> list[Pending]:
        """The next step that this thread's worker has to take to be warm, if there is one."""
        worker = threading.current_thread()
        if not (warm_up := next((each for each in self._warm_ups if each.is_left_for(worker)), None)):
            return []
        step = Pending(warm_up.step, warm_up.item, Future())
        step.future.add_done_callback(partial(self._stepped, warm_up, worker))
        return [step]

    def _stepped(self, warm_up: WarmUp, worker: threading.Thread, step: Future[bool]) -> None:
        with self._changed:
            warm_up.note(worker, step, self._threads)

    def _retry(self, chunk: list[Pending]) -> list[Pending]:
        """Put back the calls of a dead worker, and return those that are given up."""
        with self._changed:
            self._working -= 1
            for warm_up in self._warm_ups:
                warm_up.done_by.discard(threading.current_thread())
            for call in chunk:
                call.deaths = ATTEMPTS if self._closed else call.deaths + 1
            self._waiting.extendleft(call for call in chunk if call.deaths < ATTEMPTS)
            self._changed.notify_all()
        return [call for call in chunk if call.deaths >= ATTEMPTS]

    def _fail_waiting(self, error: Exception) -> None:
        with self._changed:
            calls, self._waiting = self._waiting, Backlog()
            for warm_up in self._warm_ups:
                warm_up.fail(error)
        for call in calls:
            settle(call.future, error)
