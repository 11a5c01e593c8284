"""How one student's mark would differ under another version of the course."""

from dataclasses import dataclass, field
from enum import IntEnum

from grader.record import rounded
from grader.site.coursework.exercise_marks import ExerciseMark, Hold
from grader.site.coursework.marks import AssignmentMark
from grader.site.coursework.weighting import TermTotal
from grader.site.store.models import Attempt, Person

_WITH_A_SCORE = (None, Hold.MARKER, Hold.REGRADE)  # under other holds, a score says nothing


class Direction(IntEnum):
    """What becomes of a mark, the worst first."""

    FALLS = 0
    HELD = 1  # or comes to wait for a marker
    RISES = 2
    RELEASED = 3
    LEVEL = 4  # the same share, but of other points, or from another attempt
    STILL_HELD = 5


@dataclass(frozen=True)
class Mark:
    """A mark of an exercise or an assignment, as the preview shows it."""

    score: float | None  # none if it is in doubt
    max_score: float
    held: str
    pending: bool

    @property
    def share(self) -> float | None:
        """The part of full marks."""
        return None if self.score is None else self.score / self.max_score if self.max_score else 0


@dataclass
class CheckMove:
    """A check whose points in one attempt differ. It has no score in a version that lacks it."""

    id: str
    title: str
    before: float | None
    after: float | None


@dataclass
class ExerciseMove:
    """What differs in one exercise. A side is none where the assignment doesn't have the exercise."""

    id: str
    before: Mark | None
    after: Mark | None
    counted: Attempt | None
    counts: Attempt | None
    penalty_before: float
    penalty_after: float
    needs_confirming: bool  # an override does
    checks: list[CheckMove] = field(default_factory=list)  # of the attempt that counted


@dataclass
class Move:
    """What differs in one student's assignment."""

    person: Person
    assignment: str
    title: str
    before: Mark | None
    after: Mark | None
    exercises: list[ExerciseMove]

    @property
    def gain(self) -> float:
        """The change in the share of full marks, where both are known. Work that no longer counts loses all."""
        before, after = (mark.share if mark else 0 for mark in (self.before, self.after))
        return 0 if before is None or after is None else round(after - before, 6)

    @property
    def direction(self) -> Direction:
        """What becomes of the mark."""
        was_held, is_held = (bool(mark and mark.held) for mark in (self.before, self.after))
        had_no_score, has_no_score = (bool(mark and mark.score is None) for mark in (self.before, self.after))
        if had_no_score and has_no_score:
            return Direction.STILL_HELD
        if has_no_score or (is_held and not was_held):
            return Direction.HELD
        if self.gain:
            return Direction.FALLS if self.gain < 0 else Direction.RISES
        return Direction.RELEASED if was_held and not is_held else Direction.LEVEL


@dataclass
class TermMove:
    """A student's total for the term, where it differs."""

    person: Person
    before: TermTotal
    after: TermTotal

    @property
    def gain(self) -> float:
        """The change in percentage points."""
        return self.after.so_far - self.before.so_far


def move_of(before: AssignmentMark | None, after: AssignmentMark | None) -> Move | None:
    """What differs between a student's two marks, if anything. One is none if its version lacks the assignment."""
    if not (present := [mark for mark in (before, after) if mark and not mark.is_absent]):
        return None
    old, new = ({each.exercise.id: each for each in mark.exercises} if mark else {} for mark in (before, after))
    exercises = [found for name in old | new if (found := _exercise_move(name, old.get(name), new.get(name)))]
    terms = present[-1].terms
    return Move(terms.person, terms.name, terms.title, _whole(before), _whole(after), exercises) if exercises else None


def _exercise_move(name: str, old: ExerciseMark | None, new: ExerciseMark | None) -> ExerciseMove | None:
    before, after = (_part(each) if each else None for each in (old, new))
    counted, counts = (each.counting if each else None for each in (old, new))
    needs_confirming = bool(_unconfirmed(new) - _unconfirmed(old))
    if before == after and counted == counts and not needs_confirming:
        return None
    penalties = [rounded(each.penalty) if each and not each.override else 0 for each in (old, new)]
    penalty_before, penalty_after = penalties if old and new else (0, 0)
    return ExerciseMove(name, before, after, counted, counts, penalty_before, penalty_after, needs_confirming)


def _unconfirmed(mark: ExerciseMark | None) -> set[str]:
    """The overridden checks that wait to be confirmed. An empty id stands for the exercise's whole mark."""
    if mark and mark.override:
        return {""} if mark.hold is Hold.OVERRIDE else set()
    return {each.check_id for each in mark.unconfirmed_checks} if mark else set()


def _part(mark: ExerciseMark) -> Mark:
    score = rounded(mark.score) if mark.hold in _WITH_A_SCORE else None
    return Mark(score, rounded(mark.max_score or 0), mark.held, mark.pending)


def _whole(mark: AssignmentMark | None) -> Mark | None:
    if mark is None:
        return None
    score = rounded(mark.score) if all(each.hold in _WITH_A_SCORE for each in mark.exercises) else None
    return Mark(score, rounded(mark.max_score or 0), mark.held, mark.pending)
