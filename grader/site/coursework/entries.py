"""Which of a student's attempts at a challenge may be ranked, and which of those is their entry."""

from collections.abc import Iterable
from datetime import datetime
from enum import Enum, auto
from sys import intern
from uuid import UUID

from msgspec import Struct

from grader.record import Challenge
from grader.site.coursework.terms import Terms
from grader.site.store.models import Attempt


class Obstacle(Enum):
    """What keeps an attempt off the leaderboard."""

    QUEUED = auto()
    HELD = auto()
    OUTDATED = auto()  # other checks measured it, so its figure can't be set beside the others
    FAILED = auto()  # the check that measures did not pass
    DATES = auto()  # it is not clear which hold for the student, and so whether it was late
    LATE = auto()  # enough to lose points


class Measured(Struct, frozen=True, gc=False):
    """An attempt that may be ranked, as long as the checks are those of its digest."""

    id: UUID
    number: int
    received: datetime
    figure: float  # as it is shown
    exercise_digest: str


def obstacle(terms: Terms, attempt: Attempt, exercise_digest: str) -> Obstacle | None:
    """What keeps an attempt off the leaderboard of the checks with this digest, if anything does."""
    if attempt.is_queued:
        return Obstacle.QUEUED
    if attempt.held:
        return Obstacle.HELD
    if attempt.exercise_digest != exercise_digest:
        return Obstacle.OUTDATED
    if attempt.metric is None:
        return Obstacle.FAILED
    if terms.doubt:
        return Obstacle.DATES
    return Obstacle.LATE if terms.late_share(attempt.received) else None


def measured_attempts(terms: Terms, attempts: Iterable[Attempt]) -> tuple[Measured, ...]:
    """The attempts that may be ranked, whichever checks are in force."""
    return tuple(
        Measured(each.pk, each.number, each.received, each.metric, intern(each.exercise_digest))
        for each in attempts
        if each.metric is not None and not obstacle(terms, each, each.exercise_digest)
    )


def entry_among(measured: Iterable[Measured], challenge: Challenge, exercise_digest: str) -> Measured | None:
    """The best by the metric. Of equals it is the last, so that a student can replace an entry with sounder code."""
    present = (each for each in measured if each.exercise_digest == exercise_digest)
    return min(present, key=lambda each: (challenge.cost(each.figure), -each.number), default=None)
