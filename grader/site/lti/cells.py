"""What each student's cell of a column should hold, and how it stands, for the outbox and the teacher's page."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from grader.marks import mark_text
from grader.site.coursework.total import Total
from grader.site.lti import backoff
from grader.site.lti.models import Account, Column, Delivery, RosterEntry
from grader.site.store.models import Role

# Moodle compares whole seconds, and refuses a mark from the same second as the last.
LEAST_GAP = timedelta(seconds=1)


class Standing(StrEnum):
    """How a cell stands, in the words that staff read."""

    FAILED = "failed"
    EDITED = "edited in the LMS"
    IN_DOUBT = "identity in doubt"
    HELD = "held"
    PENDING = "waits for marking"
    WAITING = "waiting to be sent"
    WITHHELD = "hidden from the student"
    SENT = "sent"
    ABSENT = "nothing handed in"
    NO_STUDENT = "not a student here"


@dataclass(frozen=True)
class Mark:
    """What to put in a cell. Without a score, it empties the cell."""

    person_id: int | None
    assignment: str
    score: float | None = None
    max_score: float | None = None

    @property
    def share(self) -> float | None:
        """The score as a share of the maximum. Extra credit can take it past 1."""
        return self.score / self.max_score if self.score is not None and self.max_score else None

    def __str__(self) -> str:
        return "" if self.score is None else f"{mark_text(self.score)} of {mark_text(self.max_score or 0)}"


@dataclass
class Cell:
    """One student of the LMS in one column."""

    assignment: str
    entry: RosterEntry
    person_id: int | None
    total: Total | None
    delivery: Delivery | None
    now: datetime

    @property
    def obstacle(self) -> Standing | None:
        """Why there is no mark to send."""
        total = self.total
        if not total:
            return Standing.NO_STUDENT if self.person_id else Standing.IN_DOUBT
        if total.held:
            return Standing.PENDING if total.pending else Standing.HELD
        if total.terms.withholds_hidden_results(self.now) or not total.terms.is_visible(self.now):
            return Standing.WITHHELD
        if total.is_absent:
            return Standing.ABSENT
        return None if total.max_score else Standing.HELD

    @property
    def wanted(self) -> Mark | None:
        """What the cell should hold, or none if it is to be left alone.

        A mark that we sent is taken back only if it has ceased to exist, or was another person's or assignment's.
        """
        obstacle, delivery = self.obstacle, self.delivery
        if self.total and not obstacle:
            return Mark(self.person_id, self.assignment, self.total.score, self.total.max_score)
        if not (delivery and delivery.own_shares):
            return None
        is_misplaced = (delivery.person_id, delivery.assignment) != (self.person_id, self.assignment)
        return Mark(delivery.person_id, delivery.assignment) if is_misplaced or obstacle is Standing.ABSENT else None

    @property
    def is_new(self) -> bool:
        """Whether what is wanted is not what was last tried."""
        last = self.delivery
        return not last or self.wanted != Mark(last.person_id, last.assignment, last.score, last.max_score)

    @property
    def due(self) -> datetime | None:
        """When to send what is wanted, if that is still to do."""
        if not self.wanted:
            return None
        if not self.delivery:
            return self.now
        if self.is_new:
            return self.delivery.tried + LEAST_GAP
        is_waiting = self.delivery.state == Delivery.State.WAITING
        return self.delivery.tried + max(LEAST_GAP, backoff.after(self.delivery.failures)) if is_waiting else None

    @property
    def standing(self) -> Standing:
        """How it stands."""
        if self.due:
            return Standing.WAITING
        if self.wanted and self.delivery and self.delivery.state != Delivery.State.SENT:
            return Standing.FAILED if self.delivery.state == Delivery.State.FAILED else Standing.EDITED
        return self.obstacle or Standing.SENT

    @property
    def problem(self) -> str:
        """What staff should know beside the standing."""
        if self.total and self.standing is Standing.HELD:
            return self.total.held
        return self.delivery.problem if self.wanted and self.delivery and not self.is_new else ""


def cells_of(column: Column, totals: Mapping[int, Total], now: datetime) -> list[Cell]:
    """A column's cells. Test students have no entry, and previews no total."""
    people = dict(Account.objects.filter(registration=column.course.registration).values_list("sub", "person"))
    deliveries = {delivery.sub: delivery for delivery in column.deliveries.all()}

    def cell(entry: RosterEntry) -> Cell:
        person_id = people.get(entry.sub)
        return Cell(column.assignment, entry, person_id, totals.get(person_id or 0), deliveries.get(entry.sub), now)

    return [cell(entry) for entry in column.course.entries.filter(role=Role.STUDENT).order_by("pk")]
