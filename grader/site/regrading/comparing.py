"""Compare the class's marks in one assignment under two versions of the course, by the site's own rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

import msgspec
from msgspec import Struct

from grader.course.model import Course
from grader.record import rounded
from grader.site.coursework.answers import markings_in_force
from grader.site.coursework.exercise_marks import CheckScore, Context
from grader.site.coursework.marks import AssignmentMark, bearing_on, context_of, marks_from
from grader.site.coursework.terms import ClassTerms
from grader.site.coursework.total import Total, total_of
from grader.site.coursework.unlisted import Ids, successors
from grader.site.grading.outdated import Digests, mixed_exercises
from grader.site.regrading.moves import CheckMove, Move, move_of
from grader.site.regrading.spare_results import COLUMNS, Spares, chunks
from grader.site.store.models import Attempt, BlankResult, Person, SpareResult
from grader.site.store.packing import Stored


@dataclass
class Version:
    """A course, with the results that differ from those in the database."""

    course: Course
    digests: Digests
    blanks: Sequence[BlankResult] = ()
    spares: Spares = field(default_factory=dict)


class Comparison(NamedTuple):
    """What differs in one assignment."""

    moves: list[Move]
    before: list[Total]  # none if that version lacks the assignment
    after: list[Total]
    is_whole: bool  # no attempt was left out


class _Check(Struct, gc=False):
    id: str
    title: str
    score: float
    max_score: float


class _Result(Struct):
    """The little of a stored result that is compared."""

    checks: list[_Check] = []


_RESULT = msgspec.json.Decoder(_Result)


def compare(old: Version, new: Version, name: str, people: list[Person], left_out: set[UUID]) -> Comparison:
    """Compare these people's marks. Attempts that are `left_out` or queued count in neither version."""
    is_whole, sides = True, list[Iterator[AssignmentMark | None]]()
    for version in (old, new):
        if name in version.course.assignments:
            class_terms = ClassTerms(version.course, name)
            graded = [each for each in bearing_on(class_terms) if not each.is_queued]
            attempts = [each for each in graded if each.pk not in left_out]
            is_whole &= len(attempts) == len(graded)
            sides.append(_marks(version, class_terms, people, attempts))
        else:
            sides.append(iter([None] * len(people)))
    found = Comparison([], [], [], is_whole)
    for before, after in zip(*sides, strict=True):
        found.moves.extend(filter(None, [move_of(before, after)]))
        found.before.extend([total_of(before)] if before else [])
        found.after.extend([total_of(after)] if after else [])
    for some in chunks(found.moves):
        _explain(some, new.spares)
    return found


def check_moves(old: Stored | None, new: Stored | None, number: str) -> list[CheckMove]:
    """Each check of two stored results, with its `score` or `max_score` in both."""
    results = _checks(old), _checks(new)
    before, after = ({check.id: rounded(getattr(check, number)) for check in checks} for checks in results)
    titles = {check.id: check.title for checks in results for check in checks}
    return [CheckMove(name, title, before.get(name), after.get(name)) for name, title in titles.items()]


def _marks(
    version: Version, class_terms: ClassTerms, people: list[Person], attempts: list[Attempt]
) -> Iterator[AssignmentMark]:
    for attempt in attempts:
        if spare := version.spares.get(attempt.pk):
            for column in COLUMNS:
                setattr(attempt, column, getattr(spare, column))
    of_the_class = {person.pk for person in people}
    marked = (each for each in attempts if each.has_mark and each.person_id in of_the_class)
    mixed = mixed_exercises(version.course, ((each.assignment, each.exercise, each.exercise_digest) for each in marked))
    for attempt in attempts:
        is_mixed = Ids(attempt.assignment, attempt.exercise) in mixed
        attempt.is_outdated = is_mixed and attempt.exercise_digest != version.digests[attempt.exercise]
    everyone = [class_terms.of(person) for person in people]
    context = _in_version(context_of(everyone, markings_in_force(class_terms.name)), version)
    yield from marks_from(everyone, attempts, context, successors(class_terms, attempts))


def _in_version(context: Context, version: Version) -> Context:
    worth = {blank.exercise: blank.max_score for blank in version.blanks}
    spares = {each: version.spares[each] for each in context.check_scores if each in version.spares}
    scores = {
        attempt_id: {check.id: CheckScore(check.score, check.max_score) for check in _checks(stored)}
        for attempt_id, stored in _spare_results(spares).items()
    }
    return context._replace(
        checks_worth={**context.checks_worth, **worth}, check_scores={**context.check_scores, **scores}
    )


def _explain(moves: Sequence[Move], spares: Spares) -> None:
    """Give each move the checks that differ in the attempt that counted."""
    counted = {each.counted.pk: each for move in moves for each in move.exercises if each.counted}
    new = _spare_results({each: spares[each] for each in counted if each in spares and not spares[each].held})
    for attempt_id, old in Attempt.objects.filter(pk__in=new).values_list("pk", "result"):
        compared = check_moves(old, new[attempt_id], "score")
        counted[attempt_id].checks = [each for each in compared if each.before != each.after]


def _spare_results(spares: Spares) -> dict[UUID, Stored]:
    rows = SpareResult.objects.filter(pk__in=[each.id for each in spares.values()])
    return dict(rows.values_list("attempt", "result"))


def _checks(stored: Stored | None) -> list[_Check]:
    return _RESULT.decode(stored).checks if stored else []
