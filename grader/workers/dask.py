"""Judges on a Dask cluster. The course travels with the tasks, so no disk needs to be shared."""

import contextlib
import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from grader.errors import GraderFault, UserError
from grader.workers import dask_worker, tasks
from grader.workers.executor import CHUNK_ITEMS, Argument, Result, already_closed, closed_early, settle
from grader.workers.warming import Step
from grader.workers.worker import JudgeSettings, WorkerDied

if TYPE_CHECKING:
    from grader.judge.engine import Judge

WORKER_SECONDS = 60  # how long to wait for a first worker
CHUNKS_PER_THREAD = 8  # enough for Dask to even out the load


class Cluster:
    """An `Executor` on a Dask cluster. It connects only when there is something to grade."""

    def __init__(self, address: str, settings: JudgeSettings) -> None:
        self._address = address
        self._settings = settings
        self._run = uuid.uuid4().hex
        self._client: Any = None
        self._course: Any = None
        self._lock = threading.Lock()
        self._tasks: dict[Any, list[tuple[Any, Future[Any]]]] = {}  # each with its calls
        self._threads = 1
        self._closed = threading.Event()
        self._keeping_warm = threading.Thread(target=self._keep_warm, daemon=True)

    @property
    def jobs(self) -> int:
        """As `Executor.jobs`, once it has connected."""
        return self._threads

    def submit(
        self,
        function: Callable[["Judge", Argument], Result],
        items: Sequence[Argument],
        *,
        spare: bool = False,
        exercises: Sequence[str] = (),
    ) -> list[Future[Result]]:
        """As `Executor.submit`. Dask itself chooses the workers."""
        calls: list[tuple[Argument, Future[Result]]] = [(item, Future()) for item in items]
        with self._lock:
            if self._closed.is_set():
                raise already_closed()
            if calls and self._client is None:
                self._connect()
        size = min(CHUNK_ITEMS, 1 + len(calls) // (CHUNKS_PER_THREAD * self._threads))
        for start in range(0, len(calls), size):
            self._submit_chunk(function, calls[start : start + size], spare)
        return [future for _, future in calls]

    def warm(self, step: Step, items: Sequence[Any]) -> list[Future[None]]:
        """As `Executor.warm`, on the Dask workers that there are now."""
        self.submit(tasks.nothing, [None])  # it connects
        workers = list(self._client.nthreads())
        futures: list[Future[None]] = [Future() for _ in items]

        def wait() -> None:
            try:
                chunk = dask_worker.DaskChunk(step, list(items), dask_worker.Mode.WARM)
                sent = [self._submit(chunk, workers=[each], allow_other_workers=True) for each in workers]
                errors = [next(filter(None, each), None) for each in zip(*map(self._result, sent), strict=True)]
            except Exception as error:
                errors = [GraderFault(f"a Dask worker could not be prepared ({error}).")] * len(items)
            for future, failure in zip(futures, errors, strict=True):
                settle(future, failure)

        threading.Thread(target=wait, daemon=True).start()
        with self._lock:
            if not self._keeping_warm.ident:
                self._keeping_warm.start()
        return futures

    def _keep_warm(self) -> None:
        """Tell each Dask worker that this grader is alive, or it would end its judges in a quiet spell."""
        while not self._closed.wait(dask_worker.IDLE_SECONDS / 3):
            with contextlib.suppress(Exception):  # a lost scheduler is reported by the next task
                self._client.run(dask_worker.keep_alive, self._run, on_error="ignore")

    def _submit_chunk(self, function: Callable[..., object], calls: list[tuple[Any, Future[Any]]], spare: bool) -> None:
        from distributed import KilledWorker

        def finish(task: Any) -> None:
            if self._tasks.pop(task, None) is None:
                return  # `close` has given it up
            try:
                results = self._result(task)
            except KilledWorker:
                if len(calls) > 1:  # each goes alone, so that the next deaths are blamed on the right one
                    for call in calls:
                        self._submit_chunk(function, [call], spare)
                    return
                results = [WorkerDied("its Dask worker died")]
            except Exception as error:
                results = [error] * len(calls)
            for (_, future), result in zip(calls, results, strict=True):
                settle(future, result)

        mode = dask_worker.Mode.SPARE if spare else dask_worker.Mode.PLAIN
        task = self._submit(dask_worker.DaskChunk(function, [item for item, _ in calls], mode))
        self._tasks[task] = calls  # Dask forgets a task that nobody holds
        task.add_done_callback(finish)

    def close(self, *, wait: bool = True) -> None:
        """As `Executor.close`."""
        self._closed.set()
        for task in list(self._tasks):
            for _, future in self._tasks.pop(task, ()):
                settle(future, closed_early())
        if self._client is None or not wait:
            return
        if self._client.status == "running":
            with contextlib.suppress(OSError):  # each worker also clears up by itself, once it has been idle a while
                self._client.run(dask_worker.clear_up, self._run, on_error="ignore")
        self._client.close()

    def _connect(self) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UserError("--cluster needs Dask. Install it with: pip install 'eigengrade[cluster]'") from None
        try:
            self._client = Client(self._address, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, RuntimeError) as error:
            raise UserError(f"No Dask scheduler answers at {self._address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise UserError(f"The scheduler at {self._address} has had no worker for {WORKER_SECONDS} s.") from None
        installed = self._client.run(lambda: bool(__import__("importlib.util").util.find_spec("grader")))
        if lacking := [worker for worker, found in installed.items() if not found]:
            raise UserError(f"Eigengrade is not installed on the Dask worker {lacking[0]}. Install it on every one.")
        # As a task's result, not as scattered data, so that the scheduler can make it again if its holders die.
        self._course = self._client.submit(
            dask_worker.store, dask_worker.copy_course(self._run, self._settings), pure=False
        )
        # Every judge probes its sandbox before it grades. This finds a bad worker before any work is sent to it.
        chunk = dask_worker.DaskChunk(tasks.nothing, [None])
        probes = [self._submit(chunk, workers=[each], allow_other_workers=True) for each in installed]
        for probe in probes:
            if isinstance(failure := self._result(probe)[0], Exception):
                raise failure
        self._threads = max(1, sum(self._client.nthreads().values()))

    def _submit(self, chunk: dask_worker.DaskChunk, **placing: object) -> Any:
        return self._client.submit(dask_worker.run, self._course, chunk, pure=False, **placing)

    def _result(self, future: Any) -> Any:
        from distributed.client import FutureCancelledError

        try:
            return future.result()
        except FutureCancelledError:
            raise GraderFault("the Dask scheduler was lost. Grade again to go on from here.") from None
