"""Get every student's results: from the result cache where nothing has changed, and else from the grader."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import islice
from queue import SimpleQueue

import msgspec

from grader.api import Grader
from grader.batch.result_cache import ResultCache
from grader.course.model import LARGE_LIBRARIES
from grader.digests import Digests, digest
from grader.record import ExerciseResult
from grader.submissions.submission import Submission, Work
from grader.workers.tasks import Graded

_DECODER = msgspec.json.Decoder(ExerciseResult)
_NO_WORK = Work()
_TASKS_LOOKED_AT = 100


class ResultCollector:
    """Submits the tasks of one run, and gathers their results by student.

    A task's key digests all that its result depends on, so equal work is graded once.
    """

    def __init__(
        self, submissions: Sequence[Submission], digests: dict[str, Digests], result_cache: ResultCache
    ) -> None:
        self._digests = digests
        self._result_cache = result_cache
        self._submissions = submissions
        self._unsaved: dict[str, bytes] = {}  # results that no later run may reuse, such as held ones
        self._keys: list[list[str]] = []  # for each student, one for each exercise
        self.tasks: dict[str, tuple[str, Work]] = {}  # those with no result yet, by key
        self._finished: SimpleQueue[tuple[str, Future[Graded]]] = SimpleQueue()
        prefixes = {exercise_id: digest([exercise_id, each]) for exercise_id, each in digests.items()}
        for submission in submissions:
            tasks = [(exercise_id, submission.work.get(exercise_id, _NO_WORK)) for exercise_id in digests]
            keys = [digest([prefixes[exercise_id], work]) for exercise_id, work in tasks]
            self._keys.append(keys)
            self.tasks.update((key, task) for key, task in zip(keys, tasks, strict=True) if key not in result_cache)
        self.reused = sum(self.tasks.keys().isdisjoint(keys) for keys in self._keys)

    @property
    def keys(self) -> set[str]:
        """The keys of all this run's results, new or reused."""
        return {key for keys in self._keys for key in keys}

    def submit(self, grader: Grader) -> None:
        """Hand the grader every task that has no result yet."""
        keys = _slow_starters_first(self.tasks)
        for key, future in zip(keys, grader.submit_work([self.tasks[key] for key in keys]), strict=True):
            future.add_done_callback(partial(self._note_finished, key))

    def results(self) -> Iterator[tuple[Submission, list[ExerciseResult]]]:
        """Yield each student as soon as all their results are in."""
        lacking = [self.tasks.keys() & keys for keys in self._keys]
        awaited_by: dict[str, list[int]] = {}
        for student, keys in enumerate(lacking):
            for key in keys:
                awaited_by.setdefault(key, []).append(student)
            if not keys:
                yield self._collect(student)
        for key in self._store_as_finished():
            for student in awaited_by[key]:
                lacking[student].remove(key)
                if not lacking[student]:
                    yield self._collect(student)

    def _note_finished(self, key: str, future: Future[Graded]) -> None:
        self._finished.put((key, future))

    def _store_as_finished(self) -> Iterator[str]:
        """Yield each task's key once its result is stored."""
        for _ in self.tasks:
            key, future = self._finished.get()
            if (graded := future.result()).reusable:
                self._result_cache.add(key, graded.json)
            else:
                self._unsaved[key] = graded.json
            yield key

    def _collect(self, student: int) -> tuple[Submission, list[ExerciseResult]]:
        submission = self._submissions[student]
        results = [_DECODER.decode(self._unsaved.get(key) or self._result_cache[key]) for key in self._keys[student]]
        for result in results:
            result.work_digest = _digest_with_rivals(submission.work.get(result.id, _NO_WORK))
            result.exercise_digests = self._digests[result.id]
        return submission, results


def _slow_starters_first(tasks: dict[str, tuple[str, Work]]) -> list[str]:
    """The keys, led by one for each exercise that needs a large library, so that its import overlaps the rest."""
    first: dict[str, str] = {}
    for key, (exercise_id, work) in islice(tasks.items(), _TASKS_LOOKED_AT):
        if any(name in source.text for source in work.files.values() for name in LARGE_LIBRARIES):
            first.setdefault(exercise_id, key)
    return list(dict.fromkeys([*first.values(), *tasks]))


def _digest_with_rivals(work: Work) -> str:
    """Digest every text that could be the answer, whichever of them is shown."""
    return digest(sorted(map(_work_digest, [work, *work.rivals]))) if work.rivals else _work_digest(work)


def _work_digest(work: Work) -> str:
    """Digest the text that is graded, whatever its files are called."""
    return digest(sorted((key, source.text) for key, source in (work.files | work.helpers).items()))
