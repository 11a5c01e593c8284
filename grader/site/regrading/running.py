"""The course that a site is running, and all that must be replaced together with it."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import close_old_connections, transaction

from grader.api import Grader
from grader.site.challenges.contests import Contest, contests_of
from grader.site.coursework import handouts
from grader.site.coursework.intake import Intake
from grader.site.coursework.unlisted import Ids
from grader.site.grading.blank_results import blank_results, lacking_blank_results
from grader.site.grading.outdated import assigned, hold_mixed
from grader.site.grading.queue import Checks, Queue
from grader.site.regrading import history
from grader.site.regrading.gate import Gate
from grader.site.regrading.places import Places
from grader.site.store import copies

RETRY_SECONDS = 5

log = logging.getLogger(__name__)


class Running:
    """A site's present course. Any thread may read it, and within `gate.shared` it stays the same."""

    def __init__(self, places: Places, grader: Grader) -> None:
        self.places = places
        self.course = grader.course
        self.intake = Intake(grader.course)
        self.queue = Queue(Checks.of(grader))
        self.contests: Mapping[Ids, Contest] = {}  # known once it has started
        self.gate = Gate()

    def start(self) -> None:
        """Put the course in force, and begin to grade. Raises UserError if a new or changed exercise is bad."""
        checks = self.queue.checks
        while True:
            try:
                blanks = blank_results(checks.grader, lacking_blank_results(assigned(self.course), checks.digests))
                with transaction.atomic():
                    for each in blanks:
                        each.save()
                    history.note_start(self.course.root)
                    checks.with_older_results = hold_mixed(self.course, checks.digests)
                self.contests = contests_of(self.course, checks.digests)
                history.tidy(self.places.data)
                break
            except DatabaseError as error:
                log.error("What the exercises are worth can't be stored: %s", error)
                close_old_connections()
                time.sleep(RETRY_SECONDS)
        self.queue.start()

    @contextmanager
    def replacing(self, checks: Checks) -> Iterator[None]:
        """A transaction while nothing else is under way. If it succeeds, these checks and their course take over."""
        course, old = checks.grader.course, self.queue.checks
        intake = Intake(course)
        with self.gate.alone():
            with self.queue.replacing(checks), transaction.atomic():
                yield
                checks.with_older_results = hold_mixed(course, checks.digests)
                contests = contests_of(course, checks.digests)
            for assignment in self.course.assignments:
                handouts.forget(assignment)
            self.course, self.intake, self.contests = course, intake, contests
        old.grader.close(cancel=True)  # the queue gives its unfinished work to the new one

    @contextmanager
    def background_grader(self) -> Iterator[Grader]:
        """A further grader of the present course, whose work goes behind students'. It outlives a replacement."""
        course = self.course
        with copies.in_use(course.root), self.places.grader(course, background=True) as grader:
            yield grader
