"""The thread that sends marks to the accepted LMS courses, and reads their rosters.

There is no queue to fill. What is left to send is the difference between the present totals and the stored deliveries,
so only the newest mark is ever sent, whatever changed it, and a restart forgets nothing.
"""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import close_old_connections
from django.db.models import F
from django.utils import timezone

from grader.site.coursework.refusals import Refused
from grader.site.coursework.total import Total
from grader.site.lti import backoff, columns, courses, rosters, scores, services
from grader.site.lti.cells import Cell, cells_of
from grader.site.lti.models import Column, Delivery, LmsCourse

SHORTEST_REST, LONGEST_REST = 1, 10  # seconds
REST_FOR_CPU = 100  # seconds of rest for each second of CPU that a look at the marks took
TURN_SECONDS = 1  # for one column, after which its marks are read afresh
LOOK_EVERY = timedelta(seconds=30)  # even at the same totals, since a due date may pass or a student come in

# Gives the present totals of an assignment, or none if the site's course doesn't have it.
TotalsOf = Callable[[str], Mapping[int, Total] | None]

log = logging.getLogger(__name__)


@dataclass
class _Looked:
    """A column in which nothing is due before a time, as long as the totals are these."""

    totals: Mapping[int, Total]
    until: datetime


class Outbox:
    """Keeps the LMS courses up to date."""

    def __init__(self) -> None:
        self._woken = threading.Event()
        self._looked: dict[int, _Looked] = {}
        self._to_compare: set[int] = set()  # columns
        self._sending = threading.Lock()  # or storing a delivery could undo what a teacher asked for meanwhile

    def start(self, totals_of: TotalsOf) -> None:
        """Begin, in a thread that ends with the process."""
        threading.Thread(target=self._run, args=[totals_of], daemon=True).start()

    def wake(self) -> None:
        """Look at every column again, now."""
        self._woken.set()

    def refresh(self, course: LmsCourse) -> None:
        """Read a course's roster, look for its columns, and see soon whether they hold what was sent."""
        rosters.read(course)
        with suppress(Refused):  # an LMS that is down would keep every column waiting in turn
            with suppress(services.Denied):  # launches name their columns too
                columns.search(course)
            self._to_compare.update(course.columns.filter(is_gone=False).values_list("pk", flat=True))
        edited = Delivery.objects.filter(column__course=course, state=Delivery.State.EDITED)
        edited.update(state=Delivery.State.WAITING, problem="")
        self.wake()

    def try_again(self, course: LmsCourse) -> None:
        """Send at once whatever has failed or is waiting, and look again at the cells that were edited."""
        services.ask_again(course.registration)
        with self._sending:
            course.columns.update(paused_until=None, failures=0, is_gone=False)
            unsent = Delivery.objects.filter(column__course=course).exclude(state=Delivery.State.SENT)
            unsent.update(state=Delivery.State.WAITING, failures=0, problem="")
        self.wake()

    def replace_edit(self, delivery: Delivery) -> None:
        """Send a mark in spite of the grade that someone typed into its cell."""
        with self._sending:
            edited = Delivery.objects.filter(pk=delivery.pk, state=Delivery.State.EDITED)
            edited.update(state=Delivery.State.WAITING, failures=0, problem="", may_replace=True)
        self.wake()

    def _run(self, totals_of: TotalsOf) -> None:
        while True:
            began, is_busy = time.thread_time(), False
            try:
                for course in courses.accepted().select_related("reading"):
                    is_busy |= self._look_after(course, totals_of)
            except Exception:
                log.exception("The LMS could not be kept up to date. Trying again.")
                close_old_connections()
                time.sleep(LONGEST_REST)
            rest = min(max(SHORTEST_REST, REST_FOR_CPU * (time.thread_time() - began)), LONGEST_REST)
            if self._woken.wait(0 if is_busy else rest):
                self._woken.clear()
                self._looked.clear()

    def _look_after(self, course: LmsCourse, totals_of: TotalsOf) -> bool:
        """Do what is due in one LMS course, and tell whether anything was."""
        if rosters.is_due(course, timezone.now()):
            self.refresh(course)
        is_busy = False
        for column in course.columns.filter(is_gone=False).exclude(paused_until__gt=timezone.now()):
            if (totals := totals_of(column.assignment)) is not None:
                if column.pk in self._to_compare:
                    self._compare(column)
                is_busy |= self._take_turn(column, totals)
        return is_busy

    def _compare(self, column: Column) -> None:
        self._to_compare.discard(column.pk)
        self._looked.pop(column.pk, None)
        with suppress(Refused):
            scores.compare(column)

    def _take_turn(self, column: Column, totals: Mapping[int, Total]) -> bool:
        looked, now = self._looked.get(column.pk), timezone.now()
        if looked and looked.totals is totals and now < looked.until:
            return False
        with self._sending:
            unsent = [(due, cell) for cell in cells_of(column, totals, now) if (due := cell.due)]
            if ready := [cell for due, cell in unsent if due <= now]:
                self._looked.pop(column.pk, None)
                # Whoever was tried last goes last, so that one bad cell can't keep the others waiting.
                _send(column, sorted(ready, key=lambda cell: cell.delivery.tried.timestamp() if cell.delivery else 0))
                return True
        if column.problem and not unsent:
            Column.objects.filter(pk=column.pk).update(problem="", failures=0)
        self._looked[column.pk] = _Looked(totals, min([now + LOOK_EVERY, *(due for due, _ in unsent)]))
        return False


def _send(column: Column, cells: list[Cell]) -> None:
    stored, end = Column.objects.filter(pk=column.pk), time.monotonic() + TURN_SECONDS
    if column.url and column.max_score is None:  # a launch named it, and a later change of its worth must show
        with suppress(Refused):
            columns.search(column.course)
    try:
        for cell in cells:
            if not column.url:
                assert cell.total
                columns.provide(column.course, column.assignment, cell.total.terms.title, cell.total.max_score)
                stored.delete()
                return
            scores.deliver(column, cell)
            if time.monotonic() > end:
                break
    except scores.ColumnGone:
        stored.update(is_gone=True, problem="", failures=0)
    except Refused as failure:
        until = timezone.now() + backoff.after(column.failures + 1)
        stored.update(problem=str(failure), failures=F("failures") + 1, paused_until=until)
    else:
        stored.exclude(problem="").update(problem="", failures=0)
