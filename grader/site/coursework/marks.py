"""Work out students' marks in an assignment from their attempts, markers' marks and staff's changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from grader.record import points
from grader.site.coursework.answers import Markings, markings_in_force
from grader.site.coursework.attempts import by_person, without_content
from grader.site.coursework.exercise_marks import CheckScore, Context, ExerciseMark, Hold, exercise_mark
from grader.site.coursework.terms import ClassTerms, Terms
from grader.site.coursework.unlisted import Ids, successors
from grader.site.store.models import Attempt, BlankResult, Person
from grader.site.store.packing import unpack_result


@dataclass
class AssignmentMark:
    """A student's mark in one assignment. While `terms.withholds_hidden_results`, they must see no score of it."""

    terms: Terms
    exercises: list[ExerciseMark]

    @property
    def score(self) -> float:
        """The sum of the exercises' marks."""
        return points(sum(each.score for each in self.exercises))

    @property
    def max_score(self) -> float | None:
        """What the assignment is worth, once that is known."""
        known = [each.max_score for each in self.exercises if each.max_score is not None]
        return points(sum(known)) if len(known) == len(self.exercises) else None

    @property
    def held(self) -> str:
        """Why `score` must not be used. One held exercise holds the whole mark."""
        return " ".join(dict.fromkeys(each.held for each in self.exercises if each.held))

    @property
    def pending(self) -> bool:
        """Whether it is held only because answers wait for a marker."""
        return bool(self.held) and all(each.pending for each in self.exercises if each.held)

    @property
    def is_absent(self) -> bool:
        """Whether there is nothing to mark: no work, and no word from staff."""
        return all(each.is_absent for each in self.exercises)

    def of(self, exercise_id: str) -> ExerciseMark:
        """The mark in one of its exercises."""
        exercise = self.terms.exercise(exercise_id)
        return next(each for each in self.exercises if each.exercise is exercise)


def mark_of(terms: Terms) -> AssignmentMark:
    """One person's mark in an assignment."""
    attempts = list(bearing_on(terms).filter(person=terms.person))
    context = context_of([terms], markings_in_force(terms.name, attempts))
    return _assignment_mark(terms, attempts, context, successors(terms, attempts))


def mark_in(terms: Terms, exercise_id: str) -> ExerciseMark:
    """One person's mark in one exercise."""
    return mark_of(terms).of(exercise_id)


def class_marks(class_terms: ClassTerms, people: Iterable[Person]) -> list[AssignmentMark]:
    """The marks of many people in an assignment."""
    attempts, everyone = list(bearing_on(class_terms)), [class_terms.of(person) for person in people]
    context = context_of(everyone, markings_in_force(class_terms.name))
    return list(marks_from(everyone, attempts, context, successors(class_terms, attempts)))


def bearing_on(terms: Terms | ClassTerms) -> QuerySet[Attempt]:
    """The attempts at an assignment, and at any that has left the course and so may be this one under its old id."""
    return without_content().exclude(assignment__in=terms.course.assignments.keys() - {terms.name})


def context_of(everyone: Sequence[Terms], markings: Markings) -> Context:
    """Read what the exercises are worth, and the results in which these people have an overridden check."""
    overridden = [attempt_id for terms in everyone for attempt_id in terms.check_overrides]
    results = Attempt.objects.filter(pk__in=overridden).values_list("pk", "result")
    check_scores = {
        attempt_id: {check.id: CheckScore(check.score, check.max_score) for check in unpack_result(result).checks}
        for attempt_id, result in results
        if result
    }
    return Context(dict(BlankResult.objects.values_list("exercise", "max_score")), markings, check_scores)


def marks_from(
    everyone: Iterable[Terms], attempts: Iterable[Attempt], context: Context, replacing: Mapping[Ids, set[str]]
) -> Iterator[AssignmentMark]:
    """These people's marks from these attempts. Nothing is read from the database."""
    grouped = by_person(attempts)
    return (_assignment_mark(terms, grouped[terms.person.pk], context, replacing) for terms in everyone)


def _assignment_mark(
    terms: Terms, attempts: Iterable[Attempt], context: Context, replacing: Mapping[Ids, set[str]]
) -> AssignmentMark:
    by_ids: dict[Ids, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        by_ids[Ids(attempt.assignment, attempt.exercise)].append(attempt)
    exercises = [
        exercise_mark(terms, terms.exercise(name), by_ids[Ids(terms.name, name)], context)
        for name in terms.assignment.points
    ]
    for old in sorted(replacing.keys() & by_ids):
        for mark in exercises:
            if mark.exercise.id in replacing[old] and not (mark.attempts or mark.override):
                mark.hold = Hold.UNLISTED
                mark.held = f"Work was handed in for {old}, which is no longer set, and may belong here."
    return AssignmentMark(terms, exercises)
