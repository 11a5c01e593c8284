"""Get every student's results: from the journal where nothing has changed, and else from the judges."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from grader.batch.result_cache import ResultCache
from grader.digests import Digests, digest, work_digest
from grader.errors import GraderFault
from grader.marks import has_fault
from grader.record import ExerciseResult
from grader.submissions.submission import Submission, Work
from grader.workers.pool import Executor
from grader.workers.worker import WorkerDied

if TYPE_CHECKING:
    from grader.judge.engine import Judge

Task = tuple[str, Work]  # an exercise's id, and one student's work on it

_DECODER = msgspec.json.Decoder(ExerciseResult)
_NO_WORK = Work()


def grade_task(judge: "Judge", task: Task) -> tuple[bytes, bool]:
    """Runs in a worker. Gives the result as JSON, and whether a later run may reuse it."""
    result = judge.grade(*task)
    return msgspec.json.encode(result), not (result.held or has_fault(result)) and judge.is_repeatable(task[0])


class Batch:
    """The tasks of one run. A task's key digests all that its result depends on, so equal work is graded once."""

    def __init__(
        self, submissions: Sequence[Submission], digests: dict[str, Digests], result_cache: ResultCache
    ) -> None:
        self._digests = digests
        self._result_cache = result_cache
        self._submissions = submissions
        self._unsaved: dict[str, bytes] = {}  # results that no later run may reuse, such as held ones
        self._keys: list[list[str]] = []  # for each student, one for each exercise
        self.tasks: dict[str, Task] = {}  # those with no result yet, by key
        prefixes = {exercise_id: digest([exercise_id, each]) for exercise_id, each in digests.items()}
        for submission in submissions:
            tasks = [(exercise_id, submission.work.get(exercise_id, _NO_WORK)) for exercise_id in digests]
            keys = [digest([prefixes[exercise_id], work]) for exercise_id, work in tasks]
            self._keys.append(keys)
            self.tasks.update((key, task) for key, task in zip(keys, tasks, strict=True) if key not in result_cache)
        self.reused = sum(self.tasks.keys().isdisjoint(keys) for keys in self._keys)

    @property
    def keys(self) -> set[str]:
        return {key for keys in self._keys for key in keys}

    def results(self, executor: Executor) -> Iterator[tuple[Submission, list[ExerciseResult]]]:
        """Yield each student as soon as all their results are in."""
        lacking = [self.tasks.keys() & keys for keys in self._keys]
        awaited_by: dict[str, list[int]] = {}
        for student, keys in enumerate(lacking):
            for key in keys:
                awaited_by.setdefault(key, []).append(student)
            if not keys:
                yield self._collect(student)
        for key in self._run(executor):
            for student in awaited_by[key]:
                lacking[student].remove(key)
                if not lacking[student]:
                    yield self._collect(student)

    def _run(self, executor: Executor) -> Iterator[str]:
        """Yield each task's key once its result is stored."""
        pending = dict(self.tasks)
        while keys := list(pending):
            for index, outcome in executor.map(grade_task, list(pending.values())):
                key = keys[index]
                task = pending.pop(key)
                if isinstance(outcome, WorkerDied):
                    executor.dismiss()  # see at once whether the checks are to blame, before they end more workers
                    self._unsaved[key] = msgspec.json.encode(_faulted(task, executor))
                    yield key
                    break
                content, reusable = outcome
                if reusable:
                    self._result_cache.add(key, content)
                else:
                    self._unsaved[key] = content
                yield key

    def _collect(self, student: int) -> tuple[Submission, list[ExerciseResult]]:
        submission = self._submissions[student]
        results = [_DECODER.decode(self._unsaved.get(key) or self._result_cache[key]) for key in self._keys[student]]
        for result in results:
            result.work_digest = _digest_with_rivals(submission.work.get(result.id, _NO_WORK))
            result.exercise_digests = self._digests[result.id]
        return submission, results


def _digest_with_rivals(work: Work) -> str:
    """Of every text that could be meant, whichever of them is shown."""
    return digest(sorted(map(work_digest, [work, *work.rivals]))) if work.rivals else work_digest(work)


def _faulted(task: Task, executor: Executor) -> ExerciseResult:
    """The held result of a task that kept ending its workers. Grading no work at all gives its checks and points."""
    exercise_id, work = task
    [(_, outcome)] = executor.map(grade_task, [(exercise_id, _NO_WORK)])
    if isinstance(outcome, WorkerDied):
        raise GraderFault(f"the checks of {exercise_id} end every worker that runs them ({outcome.reason}).")
    blank = _DECODER.decode(outcome[0])
    message = "The grader's own process ended each time that it tried this work."
    return replace(
        blank,
        checks=[replace(check, status="fault", message=message) for check in blank.checks],
        notes=work.notes,
        sources=[source for suffix, source in work.files.items() if suffix != ".csv"],
        attempted=True,
        held=message,
    )
