"""What runs on a Dask worker: a copy of the course, and for each busy thread a pool with one judge."""

import asyncio
import contextlib
import multiprocessing
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.course.loading import load_course
from grader.digests import files_under, versions
from grader.errors import UserError
from grader.workers.pool import Pool
from grader.workers.worker import JudgeSettings

IDLE_SECONDS = 30  # then the judges end and the course is deleted, in case the grader was killed


class CourseCopy(Struct):
    """All that a worker needs to set up judges for one run."""

    run: str
    settings: JudgeSettings
    files: dict[str, bytes]  # the course's, by relative path
    versions: dict[str, str]


class Chunk(Struct):
    """Wrapped, because Dask would search a bare list for tasks of its own."""

    function: Callable[..., object]
    items: list[Any]


_lock = threading.Lock()
_outposts: dict[str, "_Outpost"] = {}  # by run


def parcel(run: str, settings: JudgeSettings) -> CourseCopy:
    root = settings.course.root
    paths = [*root.glob("conftest.py"), *files_under(root / "exercises"), *files_under(root / "solutions")]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    return CourseCopy(run, settings, files, versions(settings.course.libraries))


def arrive(parcel: CourseCopy) -> CourseCopy:
    return parcel


def nothing(*_: object) -> None:
    """A task that only makes a judge start."""


def run(parcel: CourseCopy, chunk: Chunk) -> list[object]:
    """The Dask task. A judge needs a main thread, so it lives in a process of its own here too."""
    from distributed import get_worker

    worker = get_worker()
    try:
        with _borrowed_pool(parcel, Path(worker.local_directory)) as pool:
            results = dict(pool.map(chunk.function, chunk.items))
    except UserError as error:
        raise UserError(f"On the Dask worker {worker.address}: {error}") from None
    return [results[index] for index in range(len(chunk.items))]


async def leave(run: str) -> None:
    await asyncio.to_thread(_close_if_idle, run)


class _Outpost:
    def __init__(self, parcel: CourseCopy, scratch: Path) -> None:
        here = versions(parcel.settings.course.libraries)
        if differing := [name for name, version in parcel.versions.items() if here[name] != version]:
            found = "; ".join(f"{name} is {here[name] or 'missing'}, not {parcel.versions[name]}" for name in differing)
            raise UserError(f"{found}. Marks could differ, so install the same versions as where you run `grade`.")
        self.folder = Path(tempfile.mkdtemp(prefix="eigengrade-", dir=scratch))
        for name, content in parcel.files.items():
            path = self.folder / "course" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        # Dask may spill work and results to its folder, and some clusters do see the teacher's disk.
        secrets = [scratch, *(path for path in parcel.settings.secrets if path.exists())]
        course = load_course(self.folder / "course")
        self.settings = replace(parcel.settings, course=course, secrets=secrets)
        self.pools: dict[int, Pool] = {}  # by thread, since a worker process dies with the thread that started it
        self.busy = 0
        self.timer: threading.Timer | None = None

    def close(self) -> None:
        for pool in self.pools.values():
            pool.close()
        shutil.rmtree(self.folder, ignore_errors=True)


@contextlib.contextmanager
def _borrowed_pool(parcel: CourseCopy, scratch: Path) -> Iterator[Pool]:
    # A nanny's worker may have no children, lest they outlive it. Ours can't.
    multiprocessing.current_process().daemon = False
    with _lock:
        if parcel.run not in _outposts:
            _outposts[parcel.run] = _Outpost(parcel, scratch)
        outpost = _outposts[parcel.run]
        outpost.busy += 1
        pool = outpost.pools.setdefault(threading.get_ident(), Pool(outpost.settings, jobs=1))
    try:
        yield pool
    except BaseException:
        pool.close()
        raise
    finally:
        with _lock:
            outpost.busy -= 1
            if outpost.timer:
                outpost.timer.cancel()
            outpost.timer = threading.Timer(IDLE_SECONDS, _close_if_idle, [parcel.run])
            outpost.timer.daemon = True
            outpost.timer.start()


def _close_if_idle(run: str) -> None:
    with _lock:
        if run not in _outposts or _outposts[run].busy:
            return
        outpost = _outposts.pop(run)
    outpost.close()
