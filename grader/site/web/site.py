"""What every view is given: the running site, and who is asking."""

from dataclasses import dataclass, field
from datetime import datetime

from django.http import HttpRequest

from grader.course.model import Course
from grader.site.challenges.boards import Boards
from grader.site.challenges.final_runs import FinalRuns
from grader.site.coursework.claims import Claims
from grader.site.coursework.drafts import collect_drafts
from grader.site.coursework.findings import Outlines
from grader.site.coursework.intake import Intake
from grader.site.coursework.terms import Terms, visible_terms
from grader.site.coursework.totals import Totals
from grader.site.grading.queue import Queue
from grader.site.lti.outbox import Outbox
from grader.site.regrading.reloads import Reloads
from grader.site.regrading.running import Running
from grader.site.store.models import Person
from grader.site.uploads.runs import Runs

ENVIRON_KEY = "eigengrade.site"
RECEIVED_KEY = "eigengrade.received"


@dataclass
class Site:
    """The parts of one running site."""

    url: str
    running: Running
    reloads: Reloads
    uploads: Runs
    totals: Totals = field(default_factory=Totals)
    outlines: Outlines = field(default_factory=Outlines)
    claims: Claims = field(default_factory=Claims)
    outbox: Outbox = field(default_factory=Outbox)
    boards: Boards = field(default_factory=Boards)
    final_runs: FinalRuns = field(init=False)

    def __post_init__(self) -> None:
        self.final_runs = FinalRuns(self.running, self.running.gate.shared, self.totals)

    @property
    def course(self) -> Course:
        """The present course. It stays the same throughout a request, as do `intake` and the queue's grader."""
        return self.running.course

    @property
    def intake(self) -> Intake:
        """Reads files for the present course."""
        return self.running.intake

    @property
    def queue(self) -> Queue:
        """Grades by the present course."""
        return self.running.queue


class Request(HttpRequest):
    """A request, with what `middleware.py` and `access.py` add to it."""

    site: Site  # type: ignore[assignment]  # the stubs expect Django's own sites app, which is not used
    person: Person  # absent on a route that is open to anyone
    time: datetime  # of receipt
    has_framed_session: bool  # see `framing.py`


def own_terms(request: Request, assignment: str) -> Terms:
    """The terms of the person who asks, in an assignment that they can see."""
    return visible_terms(request.site.course, assignment, request.person, request.time)


def collect_due_drafts(request: Request) -> None:
    """Hand in the drafts whose deadline has just passed. Every export calls this first, or it could omit their work."""
    collect_drafts(request.site.course, request.site.intake, request.time)
