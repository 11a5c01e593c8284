"""`Grader`, the one way to grade. `check`, the bundles and `grade` all go through it."""

import os
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent import futures
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from grader.course.loading import find_course, load_course, select
from grader.course.model import Course
from grader.errors import GraderFault, UserError
from grader.files import shipped
from grader.lanes import Lane
from grader.machine import usable_cores
from grader.record import ExerciseResult
from grader.script_run import ScriptRun
from grader.submissions.submission import Work
from grader.workers import tasks
from grader.workers.executor import Argument, Executor, Result, settle
from grader.workers.pool import Pool
from grader.workers.processes import Processes
from grader.workers.tasks import Graded, NamedFiles, Task
from grader.workers.worker import JudgeSettings, Sandbox, WorkerDied

if TYPE_CHECKING:
    from grader.judge.engine import Judge


class Grader:
    """Grades work on a course's exercises, in other processes. Any thread may use it; close it, or use `with`.

    `course` is a course's folder; without one, it is the built-in course. Up to `jobs` pieces of work are graded at
    once, or those of the Dask scheduler at `cluster`. Without `hidden`, only the public checks run. The probe confirms
    that student code can't read `secrets`. In the `background`, work goes to workers of low priority. Everything
    raises only `UserError` and `GraderFault`.
    """

    def __init__(
        self,
        course: str | os.PathLike[str] | Course | None = None,
        *,
        jobs: int | None = None,
        hidden: bool = True,
        sandbox: Sandbox = "required",
        secrets: Iterable[str | os.PathLike[str]] = (),
        cluster: str | None = None,
        background: bool = False,
        _processes: Processes | None = None,  # the command starts these before it has read the course
    ) -> None:
        if sandbox not in ("required", "if possible", "off") or (jobs is not None and jobs < 1):
            raise UserError('`sandbox` must be "required", "if possible" or "off", and `jobs` at least 1.')
        self.course = course if isinstance(course, Course) else _open_course(course)
        settings = JudgeSettings(self.course, sandbox, hidden, [Path(each).resolve() for each in secrets])
        self._executor: Executor
        if cluster:
            from grader.workers.dask import Cluster

            self._executor = Cluster(cluster, settings)
        else:
            self._executor = Pool(settings, jobs or usable_cores(), _processes or Processes(quiet=True))
        self._is_background = background
        self._owner = os.getpid()
        self._unfinished: set[Future[Any]] = set()
        self._finalizer = weakref.finalize(self, self._executor.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.close(cancel=failure is not None)

    def grade(self, exercise_id: str, files: NamedFiles, *, hidden: bool = True) -> ExerciseResult:
        """Grade one student's files, given by name, on one exercise.

        Without `hidden`, only the public checks run, and they give up on a function after its first timeout.
        """
        return self.submit(exercise_id, files, hidden=hidden).result()

    def submit(self, exercise_id: str, files: NamedFiles, *, hidden: bool = True) -> Future[ExerciseResult]:
        """As `grade`, but return at once."""
        return self._submit([("".join(exercise_id), _plain(files))], decoded=True, hidden=hidden)[0]

    def submit_run(self, exercise_id: str, files: NamedFiles, *, lane: Lane | None = None) -> Future[ScriptRun]:
        """Run the exercise's Python file as a script, in the sandbox, for what it prints and plots. No check runs."""
        select(self.course, [exercise_id])
        task = "".join(exercise_id), _plain(files)
        [run] = self._executor.submit(partial(tasks.run_script, lane=lane), [task], spare=self._is_spare(lane))
        self._unfinished.add(run)
        run.add_done_callback(self._unfinished.discard)
        return run

    def submit_work(
        self,
        work: Sequence[tuple[str, Work]],
        *,
        hidden: bool = True,
        lane: Lane | None = None,
        seed: str | None = None,
    ) -> list[Future[Graded]]:
        """For Eigengrade's own commands: grade work that is already matched to its exercises.

        In a `lane`, here and in `submit_run`, a future may fail with `Overran`. A `seed` replaces the course's.
        """
        return self._submit(work, decoded=False, hidden=hidden, lane=lane, seed=seed)

    def submit_calls(
        self, function: Callable[["Judge", Argument], Result], items: Sequence[Argument]
    ) -> list[Future[Result]]:
        """For the site: have workers of low priority call a function, which they must be able to import."""
        return self._executor.submit(function, items, spare=True)

    def import_ahead(self, work: Sequence[tuple[str, Work]]) -> None:
        """For `check`: begin to import the libraries that this work will need, all at once."""
        self._executor.submit(tasks.import_ahead, [work])

    def prepare(self, *exercise_ids: str) -> None:
        """Do now what the first results would wait for: on these exercises, or else on all."""
        for future in self.prepare_when_idle([exercise.id for exercise in select(self.course, exercise_ids).exercises]):
            future.result()

    def prepare_when_idle(self, exercise_ids: Sequence[str]) -> list[Future[None]]:
        """For the site: as `prepare`, in this order, but return at once, with a future for each exercise."""
        return self._executor.warm(tasks.prepare, exercise_ids)

    def probe(self) -> int:
        """For the site: wait until the workers have passed the probe, and return how many can grade at once."""
        self._executor.warm(tasks.nothing, [None])[0].result()
        return self._executor.jobs

    def close(self, *, cancel: bool = False, wait: bool = True) -> None:
        """End the processes, after finishing the submitted work unless `cancel`. Without `wait`, close again later."""
        try:
            if not cancel and os.getpid() == self._owner:
                futures.wait([future for future in self._unfinished.copy() if not future.cancelled()])
        finally:
            self._executor.close(wait=wait)
        if wait:
            self._finalizer.detach()  # it holds the executor, and through a future's callback perhaps this grader too

    def _submit(
        self, work: Sequence[Task], *, decoded: bool, hidden: bool, lane: Lane | None = None, seed: str | None = None
    ) -> list[Future[Any]]:
        exercise_ids = [exercise_id for exercise_id, _ in work]
        for exercise_id in set(exercise_ids):
            select(self.course, [exercise_id])
        grade = partial(tasks.grade, hidden=hidden, lane=lane, seed=seed)
        attempts = self._executor.submit(grade, work, spare=self._is_spare(lane), exercises=exercise_ids)
        return [self._follow(attempt, task, decoded, hidden) for attempt, task in zip(attempts, work, strict=True)]

    def _is_spare(self, lane: Lane | None) -> bool:
        return self._is_background or (lane is not None and lane is not Lane.QUICK)

    def _follow(self, attempt: Future[Graded], task: Task, decoded: bool, hidden: bool) -> Future[Any]:
        """The future that the caller gets. Work that keeps ending its workers is held, and is no error."""
        result: Future[Any] = Future()

        def finish(done: Future[Graded]) -> None:
            if done.cancelled():
                result.set_running_or_notify_cancel()
            elif not isinstance(error := done.exception(), WorkerDied):
                settle(result, error or (_decoded(done.result()) if decoded else done.result()))
            elif done is not attempt:
                settle(result, GraderFault(f"the checks of {task[0]} end every worker that runs them ({error})."))
            else:
                try:
                    self._executor.submit(partial(tasks.hold, hidden=hidden), [task])[0].add_done_callback(finish)
                except UserError as closed:
                    settle(result, closed)

        def forget(_: object) -> None:
            self._unfinished.discard(result)
            attempt.cancel()

        self._unfinished.add(result)
        result.add_done_callback(forget)
        attempt.add_done_callback(finish)
        return result


def _plain(files: NamedFiles) -> NamedFiles:
    """The files as plain str and bytes, since a worker could not import a subclass of the caller's."""
    if not isinstance(files, Mapping) or not all(
        isinstance(name, str) and isinstance(content, str | bytes) for name, content in files.items()
    ):
        raise UserError("Give the files as a mapping from each name to its text or bytes.")
    return {"".join(name): bytes(each) if isinstance(each, bytes) else "".join(each) for name, each in files.items()}


def _decoded(graded: Graded) -> ExerciseResult | GraderFault:
    """The result or the fault. An exception in a callback would only be logged, and the caller would wait for ever."""
    try:
        return graded.decoded()
    except ValueError as error:
        return GraderFault(f"a result can't be read ({error}).")


def _open_course(folder: str | os.PathLike[str] | None) -> Course:
    try:
        return load_course(find_course(shipped("builtin") if folder is None else Path(folder)))
    except OSError as error:
        raise UserError(f"{error.filename}: {error.strerror}.") from None
