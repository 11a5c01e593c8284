"""Take a hand-in, and keep its result. An attempt is spent only on new work that we graded."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from grader.marking import checks_worth
from grader.record import Check, ExerciseResult, as_shown, public_part, redact
from grader.site.coursework.intake import Files, work_digest
from grader.site.coursework.people import lock
from grader.site.coursework.refusals import Conflict, UnfitWork
from grader.site.coursework.terms import Terms
from grader.site.store.models import Attempt
from grader.site.store.packing import pack_answers, pack_files, pack_work, unpack_result
from grader.site.store.prepared import Prepared
from grader.submissions.submission import Work

# Held attempts and returns to earlier work are free, so something else must keep their number finite.
MOST_FREE_ATTEMPTS = 100


def without_content() -> QuerySet[Attempt]:
    """Attempts in their order, without their large columns."""
    return Attempt.objects.defer("work", "upload", "result").order_by("number")


def attempts_of(terms: Terms, exercise_id: str) -> list[Attempt]:
    """A person's attempts at an exercise, oldest first."""
    return _attempts(terms.person.pk, terms.name, exercise_id)


@Prepared
def _attempts(person_id: int, assignment: str, exercise: str) -> QuerySet[Attempt]:
    return without_content().filter(person=person_id, assignment=assignment, exercise=exercise)


def by_person(attempts: Iterable[Attempt]) -> dict[int, list[Attempt]]:
    """Group attempts by their person's number. Any other number gives an empty list."""
    grouped = defaultdict(list)
    for attempt in attempts:
        grouped[attempt.person_id].append(attempt)
    return grouped


def attempts_left(terms: Terms, attempts: Sequence[Attempt]) -> int:
    """How many more pieces of new work may be handed in now."""
    return max(0, terms.attempts - len(_paid_for(terms, attempts, timezone.now())))


def competing(terms: Terms, attempts: Sequence[Attempt]) -> list[Attempt]:
    """The attempts of which the best counts. A draft that we handed in competes with the last, so it lowers no mark."""
    if terms.assignment.counts == "best":
        return sorted(attempts, key=lambda attempt: attempt.received)
    return from_last_own(attempts)


def from_last_own(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The last attempt that the student handed in, and the drafts that we handed in after it."""
    in_order = sorted(attempts, key=lambda attempt: attempt.received)
    return in_order[max((at for at, attempt in enumerate(in_order) if not attempt.is_automatic), default=0) :]


def preferred(terms: Terms, attempts: Sequence[Attempt]) -> list[Attempt]:
    """Of attempts that answer a question, the last that was in time or else the last, with any drafts after it."""
    return from_last_own([attempt for attempt in attempts if not terms.late_share(attempt.received)] or attempts)


def same_attempt(terms: Terms, attempts: Sequence[Attempt], work: Work) -> Attempt | None:
    """The attempt as which this work is handed in already. One that can't count any more won't do."""
    digest = work_digest(work)
    same = (attempt for attempt in competing(terms, attempts) if attempt.work_digest == digest)
    if ".md" in work.files:
        same = (attempt for attempt in same if attempt.held or _has_standing_answers(terms, attempt, attempts))
    return next(same, None)


def _has_standing_answers(terms: Terms, attempt: Attempt, attempts: Sequence[Attempt]) -> bool:
    """Whether no later attempt has replaced its written answers. To go back to them takes a new attempt, for free."""
    last = [*preferred(terms, attempts), *from_last_own(attempts)]
    return any(each == attempt or (each.has_mark and each.answers == attempt.answers) for each in last)


def hand_in(
    terms: Terms, exercise_id: str, work: Work, files: Files, received: datetime, *, is_automatic: bool = False
) -> Attempt:
    """Put work on disk as an attempt, or return the attempt that has it. If that `is_queued`, have it graded."""
    if not work.files:
        raise UnfitWork(" ".join(["There is nothing to hand in: no file has an answer to this exercise.", *work.notes]))
    digest = work_digest(work)
    with transaction.atomic():
        lock(terms.person)
        earlier = attempts_of(terms, exercise_id)
        if same := same_attempt(terms, earlier, work):
            if same.held:  # the cause may have passed, and the attempt keeps its time
                same.graded, same.held = None, ""
                same.save(update_fields=["graded", "held"])
            return same
        if terms.is_closed(received):
            raise Conflict("This assignment has closed, so this work was not handed in.")
        paid = _paid_for(terms, earlier, received)
        is_allowed = digest in paid or len(paid) < terms.attempts
        if not is_allowed or len(earlier) >= terms.attempts + MOST_FREE_ATTEMPTS:
            raise Conflict("No attempt is left for this exercise, so this work was not handed in.")
        texts = {source.file: source.text for source in (*work.files.values(), *work.helpers.values())}
        return Attempt.objects.create(
            person=terms.person,
            assignment=terms.name,
            exercise=exercise_id,
            number=len(earlier) + 1,
            received=received,
            is_automatic=is_automatic,
            work_digest=digest,
            work=pack_work(work, terms.exercise(exercise_id)),
            upload=None if files == texts else pack_files(files),
        )


def keep_result(attempt: Attempt, result: ExerciseResult, encoded: bytes, exercise_digest: str) -> None:
    """Store an attempt's result, unless it has one."""
    fields = {"graded": timezone.now(), "result": encoded, "exercise_digest": exercise_digest}
    Attempt.objects.filter(pk=attempt.pk, graded=None).update(**fields, **copied_fields(result))


def copied_fields(result: ExerciseResult) -> dict[str, object]:
    """The columns of an attempt that follow from its result. Waiting for a marker doesn't hold an attempt."""
    held = result.held if result.is_in_doubt else ""
    metric = as_shown(result.metric.value) if result.metric else None
    return {
        "score": result.score,
        "max_score": checks_worth(result),
        "held": held,
        "metric": metric,
        "answers": pack_answers(result),
    }


def shown_result(terms: Terms, result: ExerciseResult, now: datetime) -> ExerciseResult:
    """What a student may see of a hand-in's result. A held one is free, so it tells nothing of the hidden checks."""
    result = without_early_rubric(terms, result, now)
    return public_part(result) if result.is_in_doubt or terms.withholds_hidden_results(now) else redact(result)


def shows_rubric(terms: Terms, now: datetime) -> bool:
    """Whether a student may see the items that an answer earned: once they surely can't write one to fit them."""
    return terms.is_over(now) and not terms.doubt


def without_early_rubric(terms: Terms, result: ExerciseResult, now: datetime) -> ExerciseResult:
    """Take the rubric's items out of markers' marks, unless the student may see them."""
    if not any(check.answer and check.answer.mark for check in result.checks) or shows_rubric(terms, now):
        return result
    return replace(result, checks=list(map(_without_items, result.checks)))


def _without_items(check: Check) -> Check:
    if not (check.answer and check.answer.mark):
        return check
    return replace(check, answer=replace(check.answer, mark=replace(check.answer.mark, items=[])))


def result_of(attempt: Attempt) -> ExerciseResult | None:
    """An attempt's whole result, once it is graded. For a student, pass it through `shown_result`."""
    return None if attempt.is_queued or attempt.result is None else unpack_result(attempt.result)


def _paid_for(terms: Terms, attempts: Sequence[Attempt], now: datetime) -> set[str]:
    """The work that has cost an attempt. A draft that we handed in costs none while its deadline has been put off."""

    def is_premature(attempt: Attempt) -> bool:
        return attempt.is_automatic and not terms.passed_deadline(attempt.received, now)

    return {attempt.work_digest for attempt in attempts if not (attempt.held or is_premature(attempt))}
