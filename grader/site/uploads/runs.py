"""Keep each uploaded class's marks up to date, one run at a time and behind students' work."""

import logging
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
from django.db import connection

from grader.api import Grader
from grader.course.model import Course
from grader.errors import UserError
from grader.record import ExerciseResult, Record
from grader.site.coursework.answers import human_mark, markings_in_force
from grader.site.coursework.questions import Item, Stage, Student
from grader.site.coursework.refusals import Conflict, Refused
from grader.site.coursework.terms import ClassTerms
from grader.site.store.models import Upload
from grader.site.uploads import deciding
from grader.site.uploads.grading import OUTPUT, grade_upload, state_of
from grader.site.uploads.summary import Summary, read_summary, save_summary

UPLOADS = "uploads"  # in the data folder
SUMMARY = "summary.json"

log = logging.getLogger(__name__)


@dataclass
class Run:
    """A run that waits, is under way or has failed."""

    state: str
    students: int = 0
    graded: int = 0
    failure: str = ""


@dataclass
class Standing:
    """Where an upload stands. Its `summary` is up to date only if there is no `run`."""

    upload: Upload
    summary: Summary | None
    run: Run | None


class Runs:
    """The runs of a site's uploads. Any thread may use it."""

    def __init__(self, folder: Path, new_grader: Callable[[], AbstractContextManager[Grader]]) -> None:
        self._folder, self._new_grader = folder.resolve(), new_grader
        self._runs: dict[int, Run] = {}
        self._summaries: dict[int, Summary | None] = {}
        self._lock = threading.Lock()
        self._one_at_a_time = threading.Lock()

    def output(self, upload: Upload) -> Path:
        """An upload's output folder, as `grade` writes one."""
        return self._folder / str(upload.pk) / OUTPUT

    def summary(self, upload: Upload) -> Summary | None:
        """The last finished run's, however old."""
        with self._lock:
            if upload.pk not in self._summaries:
                self._summaries[upload.pk] = read_summary(self._folder / str(upload.pk) / SUMMARY)
            return self._summaries[upload.pk]

    def standing(self, upload: Upload, course: Course, *, again: bool = False) -> Standing:
        """Look at an upload, and begin a run if its marks are out of date, or else only if asked to run `again`."""
        state = state_of(upload, course)
        self.summary(upload)
        with self._lock:
            summary, run = self._summaries.get(upload.pk), self._runs.get(upload.pk)
            is_idle = run is None or bool(run.failure)
            last = run or summary
            if is_idle and (again or last is None or last.state != state):
                run = self._runs[upload.pk] = Run(state)
                threading.Thread(target=self._run, args=[upload.pk, run], daemon=True).start()
        return Standing(upload, summary, run)

    def delete(self, upload: Upload) -> None:
        """Drop an upload with all that was made from it."""
        number = upload.pk
        with self._lock:
            if (run := self._runs.get(number)) and not run.failure:
                raise Conflict("This class is being graded. Delete it when that has finished.")
            deciding.delete(upload)
            self._runs.pop(number, None)
            self._summaries.pop(number, None)
        shutil.rmtree(self._folder / str(number), ignore_errors=True)

    def answers(self, terms: ClassTerms) -> Iterator[Item]:
        """The answers in an assignment's uploads, for the marking page."""
        uploads = list(Upload.objects.filter(assignment=terms.name))
        markings = markings_in_force(terms.name) if uploads else {}
        for upload in uploads:
            # Each mark makes the totals stale, but not the list of answers, so marking starts no run.
            if not (summary := self.summary(upload) or self.standing(upload, terms.course).summary):
                continue
            for student, keys in summary.answers.items():
                record = summary.records[student]
                for key in (key for key in keys if key.exercise in terms.assignment.points):
                    if rubric := terms.rubrics(key.exercise).get(key.check_id):
                        is_marked = human_mark(markings.get(key), rubric) is not None
                        load = partial(_result, self.output(upload) / f"results/{student}.json", key.exercise)
                        yield Item(key, Student(record.name, student, record.email), Stage.FINAL, is_marked, load)

    def _run(self, number: int, run: Run) -> None:
        folder = self._folder / str(number)
        try:
            with self._one_at_a_time, self._new_grader() as grader:
                upload = deciding.find(number)
                run.state = state_of(upload, grader.course)  # first, so that whatever comes later makes it stale
                summary = grade_upload(upload, folder, grader, run.state, partial(_counting, run))
                save_summary(summary, folder / SUMMARY)
            with self._lock:
                self._summaries[number] = summary
                del self._runs[number]
        except (UserError, Refused) as error:
            run.failure = str(error)
        except OSError as error:
            run.failure = f"The site can't write the marks: {error.strerror}."
        except Exception:
            log.exception("An uploaded class could not be graded.")
            run.failure = "The site failed to grade this, and its log says why. Try again."
        finally:
            connection.close()


@contextmanager
def _counting(run: Run, students: int) -> Iterator[Callable[[], None]]:
    def advance() -> None:
        run.graded += 1

    run.students = students
    yield advance


def _result(path: Path, exercise: str) -> ExerciseResult:
    try:
        record = msgspec.json.decode(path.read_bytes(), type=Record)
        return next(each for each in record.exercises if each.id == exercise)
    except (FileNotFoundError, StopIteration):
        raise Conflict("This class is being graded again. Try again in a moment.") from None
