"""A student's mark in an assignment, in a form that is small enough to keep for a whole class and term."""

from datetime import datetime
from sys import intern
from uuid import UUID

from msgspec import Struct

from grader.marking import AnswerKey, Rubric
from grader.record import HumanMark
from grader.site.coursework.entries import Measured, measured_attempts
from grader.site.coursework.exercise_marks import ExerciseMark, Hold
from grader.site.coursework.marks import AssignmentMark
from grader.site.coursework.terms import Terms


# `gc=False` keeps these many objects out of the collector's sight, which is safe since none is part of a cycle.
class CachedAnswer(Struct, frozen=True, gc=False):
    """An `AnswerToMark`, without its attempt's row."""

    key: AnswerKey
    attempt_id: UUID
    received: datetime  # when that attempt was
    rubric: Rubric
    checkers_share: float
    mark: HumanMark | None


class GradedAttempt(Struct, frozen=True, gc=False):
    """Names one result of an attempt."""

    id: UUID
    graded: datetime | None
    exercise_digest: str


class ExerciseTotal(Struct, frozen=True, gc=False):
    """An `ExerciseMark`, without its attempts' rows."""

    id: str
    score: float
    max_score: float | None
    held: str
    hold: Hold | None
    attempts: int
    # No attempt is left or being graded. A draft that we handed in early may have used up the last one since.
    is_out_of_attempts: bool
    counting: GradedAttempt | None
    penalty: float
    is_overridden: bool
    answers: tuple[CachedAnswer, ...]  # that go to a marker, marked or not; none while it is overridden
    measured: tuple[Measured, ...]  # the attempts that a challenge's leaderboard may rank

    @property
    def pending(self) -> bool:
        """Whether it is held only for a marker."""
        return self.hold is Hold.MARKER

    @property
    def is_in_doubt(self) -> bool:
        """Whether it is held for more than a marker."""
        return bool(self.held) and not self.pending

    @property
    def is_absent(self) -> bool:
        """Whether there is nothing to mark."""
        return not (self.attempts or self.is_overridden or self.held)


class Total(Struct, frozen=True, gc=False):
    """One student's total in one assignment."""

    terms: Terms
    score: float
    max_score: float | None
    held: str  # why `score` must not be used
    pending: bool  # it is held only for a marker
    is_absent: bool  # nothing was handed in, so there is no mark
    handed_in: datetime | None  # when the last of the attempts that count was
    exercises: tuple[ExerciseTotal, ...] = ()

    @property
    def is_in_doubt(self) -> bool:
        """Whether it is held for more than a marker."""
        return bool(self.held) and not self.pending

    @property
    def has_attempts(self) -> bool:
        """Whether anything was handed in."""
        return self.handed_in is not None or any(exercise.attempts for exercise in self.exercises)

    @property
    def has_override(self) -> bool:
        """Whether staff have set the mark of an exercise or a check."""
        return bool(self.terms.overrides or self.terms.check_overrides or self.terms.answer_overrides)

    @property
    def answers(self) -> list[CachedAnswer]:
        """All that go to a marker, marked or not."""
        return [answer for exercise in self.exercises for answer in exercise.answers]

    def waiting(self, now: datetime) -> list[CachedAnswer]:
        """The answers that a marker can mark now. Until work is final, the student may still mend a proof."""
        unmarked = (answer for answer in self.answers if not answer.mark)
        return [answer for answer in unmarked if not answer.rubric.is_proof or self.terms.is_over(now)]


def total_of(mark: AssignmentMark) -> Total:
    """What is kept of a mark."""
    handed_in = max((each.counting.received for each in mark.exercises if each.counting), default=None)
    exercises = tuple(_exercise_total(mark.terms, each) for each in mark.exercises)
    return Total(mark.terms, mark.score, mark.max_score, mark.held, mark.pending, mark.is_absent, handed_in, exercises)


def _exercise_total(terms: Terms, mark: ExerciseMark) -> ExerciseTotal:
    counting = mark.counting
    return ExerciseTotal(
        id=mark.exercise.id,
        score=mark.score,
        max_score=mark.max_score,
        held=mark.held,
        hold=mark.hold,
        attempts=len(mark.attempts),
        is_out_of_attempts=not (mark.attempts_left or any(attempt.is_queued for attempt in mark.attempts)),
        counting=GradedAttempt(counting.pk, counting.graded, intern(counting.exercise_digest)) if counting else None,
        penalty=0 if mark.override else mark.penalty,
        is_overridden=bool(mark.override),
        answers=tuple(
            CachedAnswer(each.key, each.attempt.pk, each.attempt.received, each.rubric, each.checkers_share, each.mark)
            for each in ([] if mark.override else mark.answers)
        ),
        measured=measured_attempts(terms, mark.attempts),
    )
