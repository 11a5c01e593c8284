"""A map over worker processes that each hold a judge. A worker's death costs nothing but time."""

import contextlib
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

from grader.errors import GraderFault, UserError
from grader.workers.processes import Crew
from grader.workers.worker import JudgeSettings, WorkerDied

if TYPE_CHECKING:
    from grader.judge.engine import Judge

Item = TypeVar("Item")
Result = TypeVar("Result")

ATTEMPTS = 4  # an item is given up, or the pool is, after this many deaths
CHUNK_SECONDS = 0.2  # long enough to hide the cost of a message, short enough to share the work evenly
CHUNK_ITEMS = 16
CLOSING_SECONDS = 10


class Executor(Protocol):
    """Where the judges run: a `Pool` on this machine, or a `Cluster`."""

    def start(self, wanted: int) -> None: ...

    def map(
        self, function: Callable[["Judge", Item], Result], items: Sequence[Item]
    ) -> Iterator[tuple[int, Result | WorkerDied]]: ...

    def dismiss(self) -> None: ...

    def close(self) -> None: ...


class _Worker:
    """The parent's end of one worker. It is sent a chunk only while it waits for one, so neither side can block."""

    def __init__(self, pipe: Connection) -> None:
        self.pipe = pipe
        self.ready = False
        self.chunk: list[int] = []
        self.chunk_size = 1
        self._sent_at = 0.0

    @property
    def idle(self) -> bool:
        return self.ready and not self.chunk

    def send(self, request: object) -> None:
        self._sent_at = time.monotonic()
        with contextlib.suppress(OSError):  # it has died, which `receive` reports
            self.pipe.send(request)

    def receive(self) -> list[Any] | WorkerDied:
        try:
            reply: list[Any] | WorkerDied | UserError | GraderFault = self.pipe.recv()
        except (EOFError, OSError):
            return WorkerDied("its process was killed")
        if isinstance(reply, UserError | GraderFault):
            raise reply
        if self.chunk:
            pace = len(self.chunk) / max(time.monotonic() - self._sent_at, 1e-6)
            self.chunk_size = max(1, min(CHUNK_ITEMS, int(pace * CHUNK_SECONDS)))
        return reply


class Pool:
    """Up to `jobs` workers, started when first needed, by when it must have settings. Use it in a `with` block."""

    def __init__(self, settings: JudgeSettings | None, jobs: int) -> None:
        self._settings = settings
        self._jobs = jobs
        self._workers: list[_Worker] = []
        self._crew = Crew()
        self._dismissed: list[Crew] = []
        self._failed_starts = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prepare(self) -> None:
        """Start the workers' imports, which take longer than loading a course and a class."""
        self._crew.prepare()

    def configure(self, settings: JudgeSettings) -> None:
        self._settings = settings

    def start(self, wanted: int) -> None:
        """Have this many workers get ready in the background, as far as `jobs` allows."""
        wanted = min(wanted, self._jobs)
        while len(self._workers) < wanted:
            self._workers.append(_Worker(self._crew.hire(alone=wanted == 1)))
            self._workers[-1].send(self._settings)

    def map(
        self, function: Callable[["Judge", Item], Result], items: Sequence[Item]
    ) -> Iterator[tuple[int, Result | WorkerDied]]:
        """Yield `(index, function(judge, items[index]))` in the order of finishing.

        The function must be importable by name, and items and results must pickle. A `UserError` or `GraderFault`
        in a worker is raised here. Read one map to its end, or call `dismiss`, before starting another.
        """
        waiting = deque(range(len(items)))
        deaths: Counter[int] = Counter()
        finished: list[tuple[int, Result | WorkerDied]] = []
        while True:
            self.start(len(waiting) + sum(bool(worker.chunk) for worker in self._workers))
            for worker in self._workers:
                if worker.idle and waiting:
                    worker.chunk = self._take_chunk(waiting, worker.chunk_size, deaths)
                    worker.send((function, [items[index] for index in worker.chunk]))
            yield from finished  # only now, so that the workers go on while the caller is busy
            if not waiting and not any(worker.chunk for worker in self._workers):
                return
            heard = wait([worker.pipe for worker in self._workers])
            speakers = [worker for worker in self._workers if worker.pipe in heard]
            finished = [pair for worker in speakers for pair in self._hear(worker, waiting, deaths)]

    def dismiss(self) -> None:
        """Tell the workers to end, without waiting for them."""
        for worker in self._workers:
            if worker.idle:
                worker.send(None)
        if self._workers and all(worker.idle for worker in self._workers):
            self._crew.disband()
        else:
            self._crew.end()
        while self._workers:
            self._workers.pop().pipe.close()
        self._dismissed.append(self._crew)
        self._crew = Crew()

    def close(self) -> None:
        self.dismiss()
        while self._dismissed:
            self._dismissed.pop().end(CLOSING_SECONDS)

    def _take_chunk(self, waiting: deque[int], size: int, deaths: Counter[int]) -> list[int]:
        # An item that has seen a death goes alone, so that the next one is blamed on it and no other.
        size = 1 if deaths[waiting[0]] else min(size, 1 + len(waiting) // (2 * self._jobs))
        return [waiting.popleft() for _ in range(size)]

    def _hear(self, worker: _Worker, waiting: deque[int], deaths: Counter[int]) -> list[tuple[int, Any]]:
        reply = worker.receive()
        chunk, worker.chunk = worker.chunk, []
        if not isinstance(reply, WorkerDied):
            worker.ready = True
            self._failed_starts = 0
            return list(zip(chunk, reply, strict=True))
        self._workers.remove(worker)
        worker.pipe.close()
        self._failed_starts += not worker.ready
        if self._failed_starts >= ATTEMPTS + self._jobs:
            raise GraderFault(f"no worker could start ({reply.reason}).")
        deaths.update(chunk)
        waiting.extendleft(index for index in chunk if deaths[index] < ATTEMPTS)
        return [(index, reply) for index in chunk if deaths[index] >= ATTEMPTS]
