"""What runs on a Dask worker: a copy of the course, and a pool with a judge for each of its threads."""

import asyncio
import contextlib
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.course.loading import load_course
from grader.digests import versions
from grader.errors import UserError
from grader.files import course_files
from grader.workers.pool import Pool
from grader.workers.worker import JudgeSettings

IDLE_SECONDS = 30  # then the judges end and the course is deleted, in case the grader was killed


class CourseCopy(Struct):
    """All that a worker needs to set up judges for one run."""

    run: str
    settings: JudgeSettings
    files: dict[str, bytes]  # the course's, by relative path
    versions: dict[str, str]


class Mode(Enum):
    """How a pool is to make a chunk's calls. All but the first leave Dask's thread free for other tasks."""

    PLAIN = auto()
    SPARE = auto()
    WARM = auto()


class DaskChunk(Struct):
    """Some calls of one function. Dask would search a bare list for tasks of its own."""

    function: Callable[..., Any]
    items: list[Any]
    mode: Mode = Mode.PLAIN


_lock = threading.Lock()
_runs: dict[str, "_RunOnWorker"] = {}  # by run


def copy_course(run: str, settings: JudgeSettings) -> CourseCopy:
    """Read the course's files, to be sent to the workers."""
    files = {name: path.read_bytes() for name, path in course_files(settings.course.root).items()}
    return CourseCopy(run, settings, files, versions(settings.course.libraries))


def store(copy: CourseCopy) -> CourseCopy:
    """A task that only puts the copy on the cluster."""
    return copy


def run(copy: CourseCopy, chunk: DaskChunk) -> list[object]:
    """The Dask task: each item's result or error."""
    from distributed import get_worker, secede

    worker = get_worker()
    if chunk.mode is not Mode.PLAIN:
        secede()  # type: ignore[no-untyped-call]
    try:
        with _borrowed_pool(copy, Path(worker.local_directory), worker.state.nthreads) as pool:
            if chunk.mode is Mode.WARM:
                futures = pool.warm(chunk.function, chunk.items)
            else:
                futures = pool.submit(chunk.function, chunk.items, spare=chunk.mode is Mode.SPARE)
            results = [future.exception() or future.result() for future in futures]
    except UserError as error:
        results = [error] * len(chunk.items)
    where = f"On the Dask worker {worker.address}"
    return [UserError(f"{where}: {each}") if isinstance(each, UserError) else each for each in results]


def keep_alive(run: str) -> None:
    """Keep a run's judges for a while longer."""
    if here := _runs.get(run):
        here.put_off_closing()


async def clear_up(run: str) -> None:
    """Clear up after a run."""
    await asyncio.to_thread(_close_if_idle, run)


class _RunOnWorker:
    """One run's course folder and pool, on one Dask worker."""

    def __init__(self, copy: CourseCopy, scratch: Path, threads: int) -> None:
        here = versions(copy.settings.course.libraries)
        if differing := [name for name, version in copy.versions.items() if here[name] != version]:
            found = "; ".join(f"{name} is {here[name] or 'missing'}, not {copy.versions[name]}" for name in differing)
            raise UserError(f"{found}. Marks could differ, so install the same versions as where you run `grade`.")
        self.folder = Path(tempfile.mkdtemp(prefix="eigengrade-", dir=scratch))
        for name, content in copy.files.items():
            path = self.folder / "course" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        # Dask may spill work and results to its folder, and some clusters do see the teacher's disk.
        secrets = [scratch, *(path for path in copy.settings.secrets if path.exists())]
        course = load_course(self.folder / "course")
        self.pool = Pool(replace(copy.settings, course=course, secrets=secrets), threads)
        self.busy = 0
        self._run = copy.run
        self._timer: threading.Timer | None = None
        self._one_timer = threading.Lock()

    def put_off_closing(self) -> None:
        with self._one_timer:
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(IDLE_SECONDS, _close_if_idle, [self._run])
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        self.pool.close()
        shutil.rmtree(self.folder, ignore_errors=True)


@contextlib.contextmanager
def _borrowed_pool(copy: CourseCopy, scratch: Path, threads: int) -> Iterator[Pool]:
    with _lock:
        if copy.run not in _runs:
            _runs[copy.run] = _RunOnWorker(copy, scratch, threads)
        here = _runs[copy.run]
        here.busy += 1
    try:
        yield here.pool
    finally:
        with _lock:
            here.busy -= 1
            here.put_off_closing()


def _close_if_idle(run: str) -> None:
    with _lock:
        if run not in _runs or _runs[run].busy:
            return
        here = _runs.pop(run)
    here.close()
