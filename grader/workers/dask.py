"""The pool's map, on a Dask cluster. The course travels with the tasks, so no disk needs to be shared."""

import contextlib
import logging
import uuid
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from grader.errors import GraderFault, UserError
from grader.workers import dask_worker
from grader.workers.pool import CHUNK_ITEMS, Item, Result
from grader.workers.worker import JudgeSettings, WorkerDied

if TYPE_CHECKING:
    from grader.judge.engine import Judge

WORKER_SECONDS = 60  # how long to wait for a first worker
CHUNKS_PER_THREAD = 8  # enough for Dask to even out the load


class Cluster:
    """Connects only when there is something to grade."""

    def __init__(self, address: str, settings: JudgeSettings) -> None:
        self._address = address
        self._settings = settings
        self._run = uuid.uuid4().hex
        self._client: Any = None
        self._parcel: Any = None

    def start(self, wanted: int) -> None:
        """The cluster's workers are running already."""

    def map(
        self, function: Callable[["Judge", Item], Result], items: Sequence[Item]
    ) -> Iterator[tuple[int, Result | WorkerDied]]:
        """As `Pool.map`."""
        if self._client is None:
            self._connect()
        from distributed import KilledWorker, as_completed

        chunks: dict[Any, Sequence[int]] = {}
        finishing: Any = as_completed(loop=self._client.loop)  # type: ignore[no-untyped-call]

        def submit(chunk: Sequence[int]) -> None:
            future = self._submit(function, [items[index] for index in chunk])
            chunks[future] = chunk
            finishing.add(future)

        threads = max(1, sum(self._client.nthreads().values()))
        size = min(CHUNK_ITEMS, 1 + len(items) // (CHUNKS_PER_THREAD * threads))
        for start in range(0, len(items), size):
            submit(range(len(items))[start : start + size])
        for future in finishing:
            chunk = chunks.pop(future)
            try:
                yield from zip(chunk, self._result(future), strict=True)
            except KilledWorker:
                if len(chunk) == 1:
                    yield chunk[0], WorkerDied("its Dask worker died")
                else:  # each goes alone, so that the next deaths are blamed on the right one
                    for index in chunk:
                        submit([index])

    def dismiss(self) -> None:
        """`close` does it all."""

    def close(self) -> None:
        if self._client is None:
            return
        if self._client.status == "running":
            with contextlib.suppress(OSError):  # each worker also clears up by itself, once it has been idle a while
                self._client.run(dask_worker.leave, self._run, on_error="ignore")
        self._client.close()

    def _connect(self) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UserError("--cluster needs Dask. Install it with: pip install 'eigengrade[cluster]'") from None
        logging.disable(logging.ERROR)  # Dask logs tracebacks for what we report in our own words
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
        self._parcel = self._client.submit(
            dask_worker.arrive, dask_worker.parcel(self._run, self._settings), pure=False
        )
        # Every judge probes its sandbox before it grades. This finds a bad worker before any work is sent to it.
        probes = [
            self._submit(dask_worker.nothing, [None], workers=[each], allow_other_workers=True) for each in installed
        ]
        for probe in probes:
            self._result(probe)

    def _submit(self, function: Callable[..., object], items: list[Any], **placing: object) -> Any:
        return self._client.submit(
            dask_worker.run, self._parcel, dask_worker.Chunk(function, items), pure=False, **placing
        )

    def _result(self, future: Any) -> Any:
        from distributed.client import FutureCancelledError

        try:
            return future.result()
        except FutureCancelledError:
            raise GraderFault("the Dask scheduler was lost. Grade again to go on from here.") from None
