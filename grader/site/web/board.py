"""A challenge's leaderboard. Students see pseudonyms and their own progress, and staff see names."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse

from grader.analysis.ranking import pseudonym
from grader.record import Panel, Series
from grader.site.challenges.boards import ClassBoard, Phase, excerpt
from grader.site.challenges.contests import Contest
from grader.site.coursework.attempts import attempts_left, attempts_of, by_person, without_content
from grader.site.coursework.entries import Obstacle, entry_among, measured_attempts, obstacle
from grader.site.coursework.refusals import NotFound
from grader.site.coursework.terms import Terms
from grader.site.coursework.unlisted import Ids
from grader.site.store.models import Attempt, Role
from grader.site.web.access import SIGNED_IN, route
from grader.site.web.responses import page
from grader.site.web.site import Request, own_terms
from grader.site.web.staff import addresses

FIRST_ROWS, NEIGHBOURS = 20, 3  # unless all are asked for


@dataclass
class Step:
    """One of the person's own attempts."""

    attempt: Attempt
    obstacle: Obstacle | None
    figure: float | None  # none if it has none that may be shown
    rank: int | None  # that the figure would have among the others' entries


def board(request: Request, assignment: str, exercise: str) -> HttpResponse:
    """The standings, where the person is in them or why they are not, and their attempts."""
    site, now, terms = request.site, request.time, own_terms(request, assignment)
    if not (contest := site.running.contests.get(Ids(assignment, exercise))):
        raise NotFound("This exercise has no leaderboard.")
    is_staff = request.person.role != Role.STUDENT
    common: dict[str, Any] = {"terms": terms, "contest": contest, "exercise": contest.exercise, "is_staff": is_staff}
    if not is_staff and terms.withholds_hidden_results(now):
        return page(request, "board/withheld.html", **common)
    whole = site.boards.of(site.course, contest, site.totals, now, for_staff=is_staff)
    if whole.phase is Phase.CLOSED:
        site.final_runs.look_again()
    own, attempts = pseudonym(site.course.seed, request.person.key), attempts_of(terms, exercise)
    steps = _steps(terms, contest, attempts, whole, own)
    standings, shows_all = whole.board.entries, "all" in request.GET
    without_entry = whole.entrants.without_entry if is_staff else []
    return page(
        request,
        "board/board.html",
        **common,
        whole=whole,
        rows=standings if shows_all else excerpt(standings, own, FIRST_ROWS, NEIGHBOURS),
        most=None if shows_all else FIRST_ROWS,
        ranked=len(whole.named) - len(whole.board.failed),
        own=own,
        standing=next((each for each in standings if each.rank and each.name == own), None),
        entry=entry_among(measured_attempts(terms, attempts), contest.challenge, contest.exercise_digest),
        steps=steps,
        chart=_chart(steps, contest),
        attempts_left=attempts_left(terms, attempts),
        unranked=_last_obstacles(contest, without_entry if shows_all else without_entry[:FIRST_ROWS]),
        problem=site.final_runs.problems.get(contest.ids, "") if is_staff else "",
        address=addresses,
    )


def _steps(terms: Terms, contest: Contest, attempts: Sequence[Attempt], whole: ClassBoard, own: str) -> list[Step]:
    cost = contest.challenge.cost
    others = sorted(cost(each.entry.figure) for name, each in whole.named.items() if name != own)
    steps = []
    for attempt in attempts:
        found = obstacle(terms, attempt, contest.exercise_digest)
        figure = None if found in (Obstacle.QUEUED, Obstacle.HELD, Obstacle.OUTDATED) else attempt.metric
        rank = None if found or figure is None else bisect_left(others, cost(figure)) + 1
        steps.append(Step(attempt, found, figure, rank))
    return steps


def _chart(steps: Sequence[Step], contest: Contest) -> Panel | None:
    """The person's figures from attempt to attempt, beside the pars."""
    figures = {float(step.attempt.number): step.figure for step in steps if step.figure is not None}
    if len(figures) < 2:
        return None
    ends = [min(figures), max(figures)]
    pars = [Series("line", ends, [par, par], name) for name, par in contest.challenge.pars.items()]
    own = Series("line", list(figures), list(figures.values()), "You")
    return Panel("From attempt to attempt", [own, *pars], "attempt", contest.challenge.metric)


def _last_obstacles(contest: Contest, students: Sequence[Terms]) -> list[tuple[Terms, Obstacle]]:
    """What keeps the last attempt of each of these students off the board."""
    numbers = [each.person.pk for each in students]
    attempts = by_person(without_content().filter(person__in=numbers, **contest.ids._asdict()))
    last = ((terms, attempt) for terms in students for attempt in attempts[terms.person.pk][-1:])
    return [(terms, found) for terms, attempt in last if (found := obstacle(terms, attempt, contest.exercise_digest))]


ROUTES = [route("board/<assignment>/<exercise>", board, SIGNED_IN)]
