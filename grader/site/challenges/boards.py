"""Put a contest's leaderboard together, for the site's page and for `site export`."""

import threading
import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple
from uuid import UUID

from msgspec.structs import replace

from grader.analysis.ranking import Board, Standing, pseudonym, ranked
from grader.course.model import Course
from grader.site.challenges.contests import Contest, Entrants, entrants_of
from grader.site.challenges.finals import still_holds, stored_ranking
from grader.site.coursework.entries import Measured
from grader.site.coursework.terms import Terms
from grader.site.coursework.total import Total
from grader.site.coursework.totals import Totals
from grader.site.coursework.unlisted import Ids

# A board is shown again for this long for each student, which bounds the work however many look: 2 s for 2,000.
REUSE_SECONDS = 0.001


class Phase(Enum):
    """How far a contest is."""

    OPEN = auto()
    CLOSED = auto()  # and the final ranking is not finished
    FINAL = auto()


class Rerun(NamedTuple):
    """What came of an entry on the fresh inputs."""

    figure: float | None  # none if it failed there
    failure: str
    is_fault: bool  # of ours


class Entrant(NamedTuple):
    """A student with an entry."""

    terms: Terms
    entry: Measured
    rerun: Rerun | None  # in the final ranking


@dataclass(frozen=True)
class ClassBoard:
    """A leaderboard, with who is behind each pseudonym. That part is for staff, and for each their own."""

    board: Board
    phase: Phase
    named: dict[str, Entrant]  # by pseudonym
    entrants: Entrants
    reruns_done: int


def class_board(contest: Contest, totals: Collection[Total], now: datetime, *, for_staff: bool) -> ClassBoard:
    """Rank the class. Only staff see the students whose own hidden results are still withheld."""
    entrants, challenge = entrants_of(contest, totals), contest.challenge
    phase, reruns = Phase.CLOSED if entrants.is_closed(now) else Phase.OPEN, dict[UUID, Rerun]()
    if phase is Phase.CLOSED and (ranking := stored_ranking(contest)) and still_holds(ranking, contest, entrants, now):
        rows = ranking.results.values_list("attempt", "metric", "failure", "is_fault")
        reruns = {attempt: Rerun(figure, failure, is_fault) for attempt, figure, failure, is_fault in rows}
        if ranking.published and all(entry.id in reruns for _, entry in entrants.entries):
            phase, challenge = Phase.FINAL, replace(challenge, pars=ranking.pars)
    is_final = phase is Phase.FINAL
    named = {
        pseudonym(terms.course.seed, terms.person.key): Entrant(terms, entry, reruns[entry.id] if is_final else None)
        for terms, entry in entrants.entries
        if for_staff or not terms.withholds_hidden_results(now)
    }
    figures = {name: each.rerun.figure if each.rerun else each.entry.figure for name, each in named.items()}
    standings = ranked(((name, figure) for name, figure in figures.items() if figure is not None), challenge)
    failed = sorted(name for name, figure in figures.items() if figure is None)
    board = Board(contest.exercise.title, challenge, standings, is_final, failed)
    return ClassBoard(board, phase, named, entrants, sum(entry.id in reruns for _, entry in entrants.entries))


def excerpt(standings: list[Standing], own: str, first: int, neighbours: int) -> list[Standing | None]:
    """The first standings, the pars and those around one name. None stands for each stretch that is left out."""
    place = next((at for at, each in enumerate(standings) if each.name == own), 0)
    shown: list[Standing | None] = []
    for at, each in enumerate(standings):
        if at < first or each.rank is None or abs(at - place) <= neighbours:
            shown.append(each)
        elif shown[-1]:
            shown.append(None)
    return shown


class _Made(NamedTuple):
    contest: Contest
    until: float
    board: ClassBoard


class Boards:
    """The leaderboards of a running site. None is made until someone asks. Any thread may use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._made: dict[tuple[Ids, bool], _Made] = {}

    def of(self, course: Course, contest: Contest, totals: Totals, now: datetime, *, for_staff: bool) -> ClassBoard:
        """As `class_board`, but perhaps as it was a moment ago."""
        with self._lock:
            made = self._made.get((contest.ids, for_staff))
            if not (made and made.contest is contest and time.monotonic() < made.until):
                everyone = totals.of(course, contest.ids.assignment).values()
                board = class_board(contest, everyone, now, for_staff=for_staff)
                made = _Made(contest, time.monotonic() + REUSE_SECONDS * len(everyone), board)
                self._made[contest.ids, for_staff] = made
            return made.board
