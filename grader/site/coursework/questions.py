"""The answers that markers are offered, wherever they come from, gathered by question.

A source gives an `Item` for each answer of each student. The site's attempts are one source.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from functools import partial
from typing import NamedTuple
from uuid import UUID

from grader.course.model import Exercise
from grader.marking import AnswerKey, Rubric
from grader.record import ExerciseResult
from grader.site.coursework.attempts import result_of
from grader.site.coursework.refusals import Conflict, NotFound
from grader.site.coursework.terms import ClassTerms
from grader.site.coursework.totals import Totals
from grader.site.store.models import Attempt


class Stage(IntEnum):
    """Whether a student can still change an answer. Earlier stages are offered first."""

    FINAL = 0
    MAY_CHANGE = 1
    NOT_YET = 2  # a proof that its student may still mend, which is counted but not offered


class Student(NamedTuple):
    """Whose an answer is. All of it is hidden from a marker who doesn't ask."""

    name: str
    id: str
    email: str = ""


class Item(NamedTuple):
    """One student's answer."""

    key: AnswerKey
    student: Student
    stage: Stage
    is_marked: bool  # `answers.human_mark` gives it a mark
    load: Callable[[], ExerciseResult]  # the result that has the answer, as it was graded


@dataclass
class EqualAnswers:
    """An answer with all that equal it, which one marking marks."""

    items: list[Item]

    @property
    def key(self) -> AnswerKey:
        """What they share."""
        return self.items[0].key

    @property
    def is_marked(self) -> bool:
        """Whether they have a mark."""
        return self.items[0].is_marked

    @property
    def stage(self) -> Stage:
        """The earliest stage of any: a mark that is final for one student is never given in vain."""
        return min(item.stage for item in self.items)


class Progress(NamedTuple):
    """How far the marking of a question has come. Equal answers count once."""

    marked: int
    answers: int
    may_change: int  # of those that wait
    students: int

    @property
    def waiting(self) -> int:
        """How many answers have no mark."""
        return self.answers - self.marked


@dataclass
class Question:
    """A written question or a theorem in one assignment, with the class's answers to it."""

    assignment: str
    exercise: Exercise
    check_id: str
    rubric: Rubric
    answers: dict[str, EqualAnswers] = field(default_factory=dict)  # by digest
    not_yet: int = 0  # proofs that their students may still mend

    def answer(self, digest: str) -> EqualAnswers:
        """One of the answers."""
        if digest not in self.answers:
            raise NotFound("This answer needs no mark now: its student has replaced it, or staff have set the mark.")
        return self.answers[digest]

    def waiting(self) -> list[EqualAnswers]:
        """The answers without a mark: the final ones first, then the commonest, in an order that tells no name."""
        found = (answer for answer in self.answers.values() if not answer.is_marked)
        return sorted(found, key=lambda answer: (answer.stage, -len(answer.items), answer.key))

    def progress(self) -> Progress:
        """Count the answers."""
        waiting = [answer for answer in self.answers.values() if not answer.is_marked]
        may_change = sum(answer.stage is Stage.MAY_CHANGE for answer in waiting)
        students = sum(len(answer.items) for answer in self.answers.values())
        return Progress(len(self.answers) - len(waiting), len(self.answers), may_change, students)


def by_question(class_terms: ClassTerms, items: Iterable[Item]) -> list[Question]:
    """Gather items under an assignment's questions and theorems. One whose question has gone is left out."""
    found = {
        (name, check_id): Question(class_terms.name, class_terms.course.exercises[name], check_id, rubric)
        for name in class_terms.assignment.points
        for check_id, rubric in class_terms.rubrics(name).items()
    }
    for item in items if found else ():
        if not (question := found.get((item.key.exercise, item.key.check_id))):
            continue
        if item.stage is Stage.NOT_YET:
            question.not_yet += not item.is_marked
        elif equal := question.answers.get(item.key.digest):
            equal.items.append(item)
        else:
            question.answers[item.key.digest] = EqualAnswers([item])
    return list(found.values())


def handed_in(totals: Totals, class_terms: ClassTerms, now: datetime) -> Iterator[Item]:
    """The answers in the class's attempts on the site."""
    by_due: dict[datetime | None, _Dates] = {}  # nearly all students have the same dates
    for total in totals.of(class_terms.course, class_terms.name).values():
        terms, person = total.terms, total.terms.person
        if not (dates := by_due.get(terms.due)):
            dates = by_due[terms.due] = _Dates(terms.is_over(now), terms.is_closed(now), bool(terms.late_share(now)))
        student = Student(person.name, person.key, person.email)
        for exercise in total.exercises:
            for answer in exercise.answers:
                if answer.rubric.is_proof and not dates.is_over:
                    stage = Stage.NOT_YET
                elif dates.is_closed or exercise.is_out_of_attempts:
                    stage = Stage.FINAL
                elif dates.is_late and not answer.rubric.is_proof and not terms.late_share(answer.received):
                    stage = Stage.FINAL  # no late answer takes the place of one that was in time
                else:
                    stage = Stage.MAY_CHANGE
                yield Item(answer.key, student, stage, answer.mark is not None, partial(_result, answer.attempt_id))


class _Dates(NamedTuple):
    is_over: bool
    is_closed: bool
    is_late: bool


def _result(attempt_id: UUID) -> ExerciseResult:
    if result := result_of(Attempt.objects.defer("work", "upload").get(pk=attempt_id)):
        return result
    raise Conflict("This answer is being graded again. Try again in a moment.")
