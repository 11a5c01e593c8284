"""The stored final ranking of a contest: its seed, whether it still holds, and starting it again."""

from datetime import datetime

from django.db import transaction

from grader.judge.checks.context import derive
from grader.site.challenges.contests import Contest, Entrants
from grader.site.store.models import FinalRanking


def stored_ranking(contest: Contest) -> FinalRanking | None:
    """The row, which may be left from other checks or from an earlier closing."""
    return FinalRanking.objects.filter(**contest.ids._asdict()).first()


def fresh_seed(course_seed: str, ranking: FinalRanking) -> str:
    """The seed of its hidden inputs. It is as secret as the course's, and tells nothing of it."""
    return str(derive(course_seed, "final ranking", ranking.assignment, str(ranking.draw)))


def still_holds(ranking: FinalRanking, contest: Contest, entrants: Entrants, now: datetime) -> bool:
    """Whether its results come from the present checks, and nobody has been able to hand in since it was shown."""
    # A newer entry tells of a reopening that came and went unseen.
    has_newer_entry = ranking.published and any(entry.received > ranking.published for _, entry in entrants.entries)
    return entrants.is_closed(now) and ranking.exercise_digest == contest.exercise_digest and not has_newer_entry


def discard(ranking: FinalRanking) -> None:
    """Forget its results. Inputs whose results were shown are no longer fresh, so the next are others."""
    with transaction.atomic():
        ranking.results.all().delete()
        ranking.draw += ranking.published is not None
        ranking.exercise_digest, ranking.pars, ranking.published = "", {}, None
        ranking.save()
