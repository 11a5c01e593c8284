"""Which exercises are challenges, who has an entry in one, and when it closes."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from grader.course.model import Course, Exercise
from grader.course.schedule import minutes_late
from grader.record import Challenge
from grader.site.coursework.entries import Measured, entry_among
from grader.site.coursework.terms import Terms
from grader.site.coursework.total import Total
from grader.site.coursework.unlisted import Ids
from grader.site.grading.outdated import Digests, assigned
from grader.site.store.models import BlankResult
from grader.site.store.packing import unpack_result


@dataclass(frozen=True)
class Contest:
    """A challenge in one assignment, under the present checks."""

    ids: Ids
    exercise: Exercise
    challenge: Challenge
    check_title: str  # of the check that measures
    exercise_digest: str


@dataclass(frozen=True)
class Entrants:
    """The class in one contest."""

    entries: list[tuple[Terms, Measured]]
    without_entry: list[Terms]  # of those who have handed it in
    closes: datetime | None  # for the last student; none if it never does, or if anyone's dates are in doubt
    has_unclear_dates: bool
    awaits_regrade: bool  # some attempts were measured by other checks

    def is_closed(self, now: datetime) -> bool:
        """Whether nobody can hand in any more."""
        return self.closes is not None and minutes_late(self.closes, now) > 0


def contests_of(course: Course, digests: Digests) -> dict[Ids, Contest]:
    """The challenges of every assignment, as the stored results of no work show them."""
    found = {}
    for blank in BlankResult.objects.filter(exercise__in=assigned(course)):
        result, exercise = unpack_result(blank.result), course.exercises[blank.exercise]
        if challenge := result.challenge:
            title = next((check.title for check in result.checks if check.id == challenge.check), challenge.check)
            for ids in (
                Ids(name, exercise.id) for name, each in course.assignments.items() if exercise.id in each.points
            ):
                found[ids] = Contest(ids, exercise, challenge, title, digests[exercise.id])
    return found


def entrants_of(contest: Contest, totals: Collection[Total]) -> Entrants:
    """Find each student's entry in their total. Nothing is read from the database."""
    entries, without_entry, awaits_regrade = [], [], False
    for total in totals:
        work = next(each for each in total.exercises if each.id == contest.exercise.id)
        awaits_regrade |= any(each.exercise_digest != contest.exercise_digest for each in work.measured)
        if entry := entry_among(work.measured, contest.challenge, contest.exercise_digest):
            entries.append((total.terms, entry))
        elif work.attempts:
            without_entry.append(total.terms)
    has_unclear_dates = any(total.terms.doubt for total in totals)
    closes = None if has_unclear_dates else _last_closing(totals)
    return Entrants(entries, without_entry, closes, has_unclear_dates, awaits_regrade)


def _last_closing(totals: Collection[Total]) -> datetime | None:
    distinct = {total.terms.due: total.terms for total in totals}.values()
    closings = [closes for terms in distinct if (closes := terms.closes)]
    return max(closings, key=datetime.timestamp, default=None) if len(closings) == len(distinct) else None
