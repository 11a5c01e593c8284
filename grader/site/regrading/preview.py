"""Work out whose marks would move under another version of the course, by the site's own rules. Nothing is written."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.utils import timezone

from grader.course.model import Course
from grader.digests import digest
from grader.record import ExerciseResult, rounded
from grader.site.coursework.answers import markings_in_force
from grader.site.coursework.exercise_marks import CheckScore, Context
from grader.site.coursework.marks import AssignmentMark, bearing_on, context_of, marks_from
from grader.site.coursework.people import students
from grader.site.coursework.terms import ClassTerms
from grader.site.coursework.total import Total, total_of
from grader.site.coursework.unlisted import Ids, successors
from grader.site.coursework.weighting import TermTotal, Weighing, term_total
from grader.site.grading.outdated import Digests, mixed_exercises
from grader.site.regrading.moves import CheckMove, Move, TermMove, move_of
from grader.site.regrading.spare_results import COLUMNS, Spares
from grader.site.store.models import Attempt, BlankResult, Person, SpareResult
from grader.site.store.packing import unpack_result


@dataclass
class Version:
    """A course, with the results that differ from those in the database."""

    course: Course
    digests: Digests
    blanks: Sequence[BlankResult] = ()
    spares: Spares = field(default_factory=dict)


@dataclass
class CheckSummary:
    """What becomes of one check: its points, and in how many of the marks that move it gives more or less."""

    exercise: str
    worth: CheckMove
    gaining: int = 0
    losing: int = 0


@dataclass
class Preview:
    """All that would move, the worst first."""

    moves: list[Move]
    term_moves: list[TermMove]
    checks: list[CheckSummary]

    @property
    def state(self) -> str:
        """A digest, by which a form says what the teacher saw."""
        return digest(
            [
                (move.person.pk, move.assignment, each.before, each.after, each.needs_confirming)
                for move in self.moves
                for each in move.exercises
            ]
        )


def preview(old: Version, new: Version, left_out: set[UUID]) -> Preview:
    """Compare the class's marks. Attempts that are `left_out` or queued count in neither version."""
    people, moves = list(students()), list[Move]()
    totals: dict[int, tuple[list[Total], list[Total]]] = {person.pk: ([], []) for person in people}
    for name in old.course.assignments | new.course.assignments:
        sides = [_marks(version, name, people, left_out) for version in (old, new)]
        for person, before, after in zip(people, *sides, strict=True):
            moves += filter(None, [move_of(before, after)])
            for mark, of_its_version in zip((before, after), totals[person.pk], strict=True):
                of_its_version += [total_of(mark)] if mark else []
    moves.sort(key=lambda move: (move.direction, -abs(move.gain)))
    terms = sorted(_term_moves(people, totals), key=lambda move: move.gain)
    return Preview(moves, terms, _explain(moves, new))


def _marks(version: Version, name: str, people: list[Person], left_out: set[UUID]) -> Iterator[AssignmentMark | None]:
    if name not in version.course.assignments:
        yield from [None] * len(people)
        return
    class_terms = ClassTerms(version.course, name)
    graded = (each for each in bearing_on(class_terms) if not each.is_queued and each.pk not in left_out)
    attempts = [_with_spare(each, version.spares.get(each.pk)) for each in graded]
    of_the_class = {person.pk for person in people}
    marked = (each for each in attempts if each.has_mark and each.person_id in of_the_class)
    mixed = mixed_exercises(version.course, ((each.assignment, each.exercise, each.exercise_digest) for each in marked))
    for attempt in attempts:
        is_mixed = Ids(attempt.assignment, attempt.exercise) in mixed
        attempt.is_outdated = is_mixed and attempt.exercise_digest != version.digests[attempt.exercise]
    everyone = [class_terms.of(person) for person in people]
    context = _in_version(context_of(everyone, markings_in_force(name)), version)
    yield from marks_from(everyone, attempts, context, successors(class_terms, attempts))


def _with_spare(attempt: Attempt, spare: SpareResult | None) -> Attempt:
    if spare:
        for column in COLUMNS:
            setattr(attempt, column, getattr(spare, column))
    return attempt


def _in_version(context: Context, version: Version) -> Context:
    worth = {blank.exercise: blank.max_score for blank in version.blanks}
    scores = {
        attempt_id: {check.id: CheckScore(check.score, check.max_score) for check in _result(spare).checks}
        for attempt_id in context.check_scores
        if (spare := version.spares.get(attempt_id))
    }
    return context._replace(
        checks_worth={**context.checks_worth, **worth}, check_scores={**context.check_scores, **scores}
    )


def _term_moves(people: list[Person], totals: Mapping[int, tuple[list[Total], list[Total]]]) -> Iterator[TermMove]:
    now = timezone.now()
    weighings = Weighing(now), Weighing(now)  # each remembers its version's dates

    def total(weighing: Weighing, of_version: list[Total]) -> TermTotal:
        found = term_total(map(weighing.cell, of_version))
        return found._replace(so_far=rounded(found.so_far))

    for person in people:
        before, after = map(total, weighings, totals[person.pk])
        if before != after:
            yield TermMove(person, before, after)


def _explain(moves: list[Move], new: Version) -> list[CheckSummary]:
    """Give each move the checks that differ, and sum them up with those that are added, removed or worth more."""
    summaries: dict[tuple[str, str], CheckSummary] = {}
    worth: dict[tuple[str, str], CheckMove] = {}
    for blank in new.blanks:
        if old := BlankResult.objects.filter(exercise=blank.exercise).first():
            for check_id, each in _compared(_result(old), _result(blank), "max_score").items():
                worth[blank.exercise, check_id] = each
                if each.before != each.after:
                    summaries[blank.exercise, check_id] = CheckSummary(blank.exercise, each)
    for exercise in (each for move in moves for each in move.exercises):
        if exercise.counted and (spare := new.spares.get(exercise.counted.pk)) and not spare.held:
            for check_id, each in _compared(_result(exercise.counted), _result(spare), "score").items():
                if each.before != each.after:
                    exercise.checks.append(each)
                    its_worth = worth.get((exercise.id, check_id), CheckMove(each.title, None, None))
                    summary = summaries.setdefault((exercise.id, check_id), CheckSummary(exercise.id, its_worth))
                    summary.gaining += (each.after or 0) > (each.before or 0)
                    summary.losing += (each.after or 0) < (each.before or 0)
    return sorted(summaries.values(), key=lambda each: (-each.losing, -each.gaining))


def _compared(old: ExerciseResult, new: ExerciseResult, number: str) -> dict[str, CheckMove]:
    before, after = ({check.id: rounded(getattr(check, number)) for check in each.checks} for each in (old, new))
    titles = {check.id: check.title for check in (*old.checks, *new.checks)}
    return {name: CheckMove(title, before.get(name), after.get(name)) for name, title in titles.items()}


def _result(row: Attempt | BlankResult | SpareResult) -> ExerciseResult:
    """A row's result. The large column is read into a copy, so that it is not kept."""
    stored = copy.copy(row).result
    return unpack_result(stored) if stored else ExerciseResult("", 0, 0)
