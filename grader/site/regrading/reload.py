"""One version of the course on its way to being applied: it is validated, and the attempts are graded by it."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import connection

from grader.course.model import Course
from grader.errors import GraderFault, UserError
from grader.lanes import Lane
from grader.site.grading.blank_results import blank_results, lacking_blank_results
from grader.site.grading.outdated import assigned, graded_otherwise
from grader.site.grading.queue import Checks
from grader.site.regrading import spare_results
from grader.site.regrading.comparing import Version
from grader.site.regrading.differences import with_other_files
from grader.site.regrading.preview import Preview, Previews
from grader.site.regrading.running import Running
from grader.site.regrading.spare_results import Spares
from grader.site.regrading.validating import Verdict, excusing, validate
from grader.site.store import database
from grader.site.store.models import BlankResult, Change

IDLE_SECONDS = 600  # then its workers end, while the preview goes on waiting

log = logging.getLogger(__name__)


class Stage(Enum):
    """How far a reload has come."""

    VALIDATING = auto()
    REGRADING = auto()
    COMPARING = auto()
    READY = auto()
    FAILED = auto()


@dataclass
class Plan:
    """What applying a reload would do now."""

    preview: Preview
    spares: Spares
    lacking: int  # hand-ins that are not in the preview, since the new checks have yet to grade them


class _Ended(Exception):
    """The reload has been cancelled or applied."""


class Reload:
    """Works in a thread, and changes nothing that a student or a mark sees. Any thread may use it."""

    def __init__(self, running: Running, course: Course, undone: Change | None = None) -> None:
        self.course, self.undone = course, undone
        self.checks = Checks.of(running.places.grader(course))
        self.stage = Stage.VALIDATING
        self.done = self.total = 0  # attempts
        self.verdicts: list[Verdict] = []
        self.failure = ""
        self.blanks: list[BlankResult] = []
        self._running = running
        self._previews = Previews()
        self._lock = threading.Lock()  # guards all that follows, and the replacing of `checks`
        self._has_ended = False
        self._last_used: float | None = None  # none while it has no workers
        self._begin(self._prepare)

    def plan(self) -> Plan:
        """Work out what applying it would do, once it has regraded."""
        with database.snapshot():
            spares = spare_results.ready_spares(self.checks, self.undone)
            lacking = set(spare_results.lacking(self.checks, spares))
            old = Version(self._running.course, self._running.queue.checks.digests)
            new = Version(self.course, self.checks.digests, self.blanks, spares)
            return Plan(self._previews.of(old, new, lacking), spares, len(lacking))

    def catch_up(self, seconds: float) -> None:
        """Have the hand-ins graded that have come since, and wait a while for that."""
        if self.stage is not Stage.READY:
            return
        end = time.monotonic() + seconds
        self._thread.join(seconds)  # a round that is under way doesn't know of the newest
        with self._lock:
            self._last_used = time.monotonic()
            if not (self._has_ended or self._thread.is_alive()) and self._lacking():
                self._begin(self._regrade)
        self._thread.join(end - time.monotonic())

    def rest(self) -> None:
        """End the workers if nobody has looked for long. New ones start when they are needed."""
        with self._lock:
            is_idle = self._last_used is not None and self._last_used < time.monotonic() - IDLE_SECONDS
            if is_idle and not (self._has_ended or self._thread.is_alive()):
                self.checks.grader.close(cancel=True)
                self.checks, self._last_used = Checks.of(self._running.places.grader(self.course)), None

    def end(self) -> None:
        """Stop working. Its grader is closed, unless that has become the site's."""
        with self._lock:
            self._has_ended = True
        self._previews = Previews()  # they are large, and the rest may wait long for the collector
        if self.checks is not self._running.queue.checks:
            self.checks.grader.close(cancel=True)

    def _begin(self, work: Callable[[], None]) -> None:
        self._thread = threading.Thread(target=self._guarded, args=[work], daemon=True)
        self._thread.start()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            if not self._has_ended:
                is_foreseen = isinstance(error, UserError | GraderFault | DatabaseError)
                if not is_foreseen:
                    log.exception("A reload of the course has failed.")
                self._fail(str(error) if is_foreseen else "The site has failed. Its log says more.")
        finally:
            self._last_used = time.monotonic()
            connection.close()

    def _fail(self, message: str) -> None:
        self.failure, self.stage = self._running.places.reworded(message, self.course.root), Stage.FAILED
        self.end()

    def _prepare(self) -> None:
        spare_results.forget_unusable(self.checks)
        if not self.undone:  # the site has run that version before
            self.verdicts = self._validate()
        if any(verdict.blocking for verdict in self.verdicts):
            raise UserError("`validate` finds problems that would give wrong marks or wrong feedback.")
        changed = lacking_blank_results(assigned(self.course), self.checks.digests)
        self.blanks = blank_results(self.checks.grader, changed, Lane.LAST)
        self.stage = Stage.REGRADING
        self._regrade()
        self.stage = Stage.COMPARING
        self.plan()  # which takes long for a large class only the first time, so no request waits for that
        self.stage = Stage.READY

    def _validate(self) -> list[Verdict]:
        """Validate what students can work on, where it is new or changed, or would grade their attempts anew."""
        present = self._running.queue.checks
        known = assigned(present.grader.course)
        touched = {
            *graded_otherwise(self.course, self.checks.digests).values_list("exercise", flat=True).distinct(),
            *(name for name, digest in self.checks.digests.items() if present.digests.get(name) != digest),
            *with_other_files(present.grader.course, self.course),
        }
        names = [name for name in assigned(self.course) if name in touched or name not in known]
        verdicts = self._verdicts(self.checks, names)
        failing = [each.exercise for each in verdicts if each.blocking and each.exercise in known]
        if self.course.root == present.grader.course.root:
            before = verdicts
        else:
            with self._running.background_grader() as grader:
                before = self._verdicts(Checks.of(grader), failing)
        problems = {each.exercise: each.blocking for each in before}
        return [excusing(each, problems.get(each.exercise, [])) for each in verdicts]

    def _verdicts(self, checks: Checks, names: list[str]) -> list[Verdict]:
        def reworded(messages: list[str]) -> list[str]:
            return [self._running.places.reworded(each, checks.grader.course.root) for each in messages]

        found = validate(checks.grader, names)
        return [Verdict(each.exercise, reworded(each.blocking), reworded(each.remarks)) for each in found]

    def _lacking(self) -> list[UUID]:
        """The attempts that have been graded by the old checks alone."""
        return spare_results.lacking(self.checks, spare_results.ready_spares(self.checks, self.undone))

    def _regrade(self) -> None:
        attempts = self._lacking()
        self.done, self.total = 0, len(attempts)
        spare_results.regrade(self.checks, attempts, self._advance)

    def _advance(self, count: int) -> None:
        if self._has_ended:
            raise _Ended
        self.done += count
