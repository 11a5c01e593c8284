"""Run each entry of a closed contest again, on fresh inputs and behind students' work. No mark depends on this."""

import logging
import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from typing import Protocol
from uuid import UUID

from django.db import connection
from django.utils import timezone

from grader.course.model import Course
from grader.errors import GraderFault, UserError
from grader.lanes import Lane
from grader.record import ExerciseResult, as_shown
from grader.site.challenges.contests import Contest, Entrants, entrants_of
from grader.site.challenges.finals import discard, fresh_seed, still_holds, stored_ranking
from grader.site.coursework.people import students
from grader.site.coursework.totals import Totals
from grader.site.coursework.unlisted import Ids
from grader.site.grading.queue import Checks, Queue
from grader.site.store.models import Attempt, Change, FinalRanking, FinalResult
from grader.site.store.packing import unpack_work
from grader.submissions.submission import Work

ENTRIES_AT_ONCE = 50  # then it looks again at whether the contest is still closed
TRIES = 3  # of an entry that we fail to grade, at each start of the site
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=10), timedelta(hours=1)  # after an error
CLOSING_MINUTE = timedelta(minutes=1)

log = logging.getLogger(__name__)


class Present(Protocol):
    """The course that a site is running."""

    course: Course
    contests: Mapping[Ids, Contest]
    queue: Queue


class FinalRuns:
    """Keeps the final rankings up to date. It has a thread only while there is something to look at."""

    def __init__(
        self, present: Present, unchanging: Callable[[], AbstractContextManager[None]], totals: Totals
    ) -> None:
        self._present, self._unchanging, self._totals = present, unchanging, totals
        self._thread: threading.Thread | None = None
        self._seen: object = None
        self._wake: datetime | None = None
        self._pause = FIRST_PAUSE
        self._retried: set[int] = set()  # the rankings whose faults from before this start have been run again
        self.problems: dict[Ids, str] = {}  # for staff: why a ranking can't be computed

    def look_after(self, now: datetime) -> None:
        """Begin any work that has fallen due. The drafts whose deadline had passed by `now` must be handed in."""
        if not self._present.contests or (self._thread and self._thread.is_alive()):
            return
        state = self._present.queue.checks, Change.objects.count(), students().count()
        if state != self._seen or (self._wake and self._wake <= now):
            self._seen, self._wake = state, None
            self._thread = threading.Thread(target=self._work, args=[now], daemon=True)
            self._thread.start()

    def look_again(self) -> None:
        """Say that a ranking was found unfinished."""
        if not self.problems:
            self._seen = None

    def _work(self, now: datetime) -> None:
        pause, checks = self._pause, self._present.queue.checks
        for ids in list(self._present.contests):
            try:
                while self._advance(ids, now):
                    pass
                self.problems.pop(ids, None)
            except Exception as error:
                if (
                    checks is not self._present.queue.checks
                ):  # a reload closed its grader, and the next look begins anew
                    break
                is_unforeseen = not isinstance(error, GraderFault | UserError)
                log.error("The final ranking of %s is not finished: %s", ids.exercise, error, exc_info=is_unforeseen)
                self.problems[ids] = str(error)
                self._wake_at(timezone.now() + pause)
        self._pause = min(2 * pause, LONGEST_PAUSE) if self.problems else FIRST_PAUSE
        connection.close()

    def _advance(self, ids: Ids, now: datetime) -> bool:
        """Take one step with a contest, and say whether another may follow at once."""
        with self._unchanging():
            if not (contest := self._present.contests.get(ids)):
                return False
            checks, totals = self._present.queue.checks, self._totals.of(self._present.course, ids.assignment)
            entrants, ranking = entrants_of(contest, totals.values()), stored_ranking(contest)
            if ranking and ranking.exercise_digest and not still_holds(ranking, contest, entrants, now):
                discard(ranking)
            if not self._is_ready(contest, entrants, now):
                return False
            ranking = ranking or FinalRanking.objects.create(**ids._asdict())
            lacking = self._lacking(ranking, entrants)
            if ranking.exercise_digest and not lacking:
                if not ranking.published:
                    ranking.published = timezone.now()
                    ranking.save()
                return False
        if ranking.exercise_digest:
            _run_entries(checks, ranking, lacking[:ENTRIES_AT_ONCE])
        else:
            _begin(checks, ranking)
        return True

    def _is_ready(self, contest: Contest, entrants: Entrants, now: datetime) -> bool:
        """Whether the entries are settled. If only time is lacking, it will be asked again then."""
        if not entrants.is_closed(now):
            if entrants.closes:
                self._wake_at(entrants.closes + CLOSING_MINUTE)
            return False
        if Attempt.objects.filter(graded=None, **contest.ids._asdict()).exists():
            self._wake_at(now)
            return False
        return not entrants.awaits_regrade

    def _lacking(self, ranking: FinalRanking, entrants: Entrants) -> list[UUID]:
        if ranking.pk not in self._retried:
            ranking.results.filter(is_fault=True).delete()
            self._retried.add(ranking.pk)
        done = set(ranking.results.values_list("attempt", flat=True))
        return [entry.id for _, entry in entrants.entries if entry.id not in done]

    def _wake_at(self, time: datetime) -> None:
        self._wake = min(self._wake or time, time)


def _begin(checks: Checks, ranking: FinalRanking) -> None:
    """Find the pars on the fresh inputs. That runs the reference, so no entry meets inputs on which it fails."""
    try:
        [blank] = _graded(checks, ranking, [Work()])
    except UserError:
        ranking.draw += 1
        ranking.save()
        raise
    ranking.pars = blank.challenge.pars if blank.challenge else {}
    ranking.exercise_digest = checks.digests[ranking.exercise]
    ranking.save()


def _run_entries(checks: Checks, ranking: FinalRanking, entries: Collection[UUID]) -> None:
    """Run entries and store their results, a few at a time, so that students' slow work still finds a spare worker."""
    exercise, left = checks.grader.course.exercises[ranking.exercise], list(entries)
    together = max(1, checks.grader.probe() // 2)
    while left:
        attempts, left = list(Attempt.objects.filter(pk__in=left[:together]).only("work")), left[together:]
        work = [unpack_work(attempt.work, exercise) for attempt in attempts]
        for attempt, own, result in zip(attempts, work, _graded(checks, ranking, work), strict=True):
            for _ in range(TRIES - 1):
                if result.is_in_doubt:
                    [result] = _graded(checks, ranking, [own])
            _final_result(ranking, attempt, result).save()


def _graded(checks: Checks, ranking: FinalRanking, work: list[Work]) -> list[ExerciseResult]:
    seed = fresh_seed(checks.grader.course.seed, ranking)
    futures = checks.grader.submit_work([(ranking.exercise, each) for each in work], lane=Lane.LAST, seed=seed)
    return [future.result().decoded() for future in futures]


def _final_result(ranking: FinalRanking, attempt: Attempt, result: ExerciseResult) -> FinalResult:
    final = FinalResult(ranking=ranking, attempt=attempt, is_fault=result.is_in_doubt)
    if result.metric and not result.is_in_doubt:
        final.metric = as_shown(result.metric.value)
    elif result.challenge and not result.is_in_doubt:
        final.failure = next((each.message for each in result.checks if each.id == result.challenge.check), "")
    return final
