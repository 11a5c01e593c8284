"""Give an item of a rubric other points, and say beforehand which marks that moves."""

from dataclasses import dataclass

from grader.marking import Rubric
from grader.site.coursework import changes, markings, typed
from grader.site.coursework.answers import human_mark
from grader.site.coursework.changes import ItemPoints
from grader.site.coursework.questions import Question
from grader.site.coursework.refusals import NotFound, Refused
from grader.site.store.models import Person

MOST_POINTS = 1000


@dataclass
class Proposal:
    """Other points for an item, with what would follow."""

    decision: ItemPoints
    rubric: Rubric  # as it would be
    answers: int  # whose marks would move; equal ones count once
    students: int


def propose(question: Question, item: str, points: str) -> Proposal:
    """Check new points for an item, and count the marks that they would move."""
    before = question.rubric
    if item not in before.items:
        raise NotFound("The rubric has no such item.")
    given = typed.amount(points, "The item's points", before.total if before.is_proof else MOST_POINTS)
    if given == before.items[item].points:
        raise Refused("Nothing was changed: the item has these points already.")
    if (after := before.with_points(item, given)) == before:
        raise Refused("The question would be worth nothing. Give another item points first.")
    moved = [
        question.answers[entry.marking.digest]
        for entry in markings.in_force(question)
        if entry.mark and (mark := human_mark(entry.marking, after)) and mark.score != entry.mark.score
    ]
    decision = ItemPoints(question.exercise.id, question.check_id, item, given)
    return Proposal(decision, after, len(moved), sum(len(answer.items) for answer in moved))


def apply(author: Person, reason: str, question: Question, proposal: Proposal) -> None:
    """Record the new points. Every mark that uses the item follows, since no mark is stored."""
    changes.decide(author, reason, question.assignment, None, proposal.decision)
