"""The student's home: their assignments, their marks, and the next thing to do."""

import math
from dataclasses import dataclass
from datetime import datetime

from django.http import HttpResponse

from grader.record import rounded
from grader.site.coursework.exercise_marks import ExerciseMark
from grader.site.coursework.marks import AssignmentMark, mark_of
from grader.site.coursework.terms import ClassTerms, Terms
from grader.site.coursework.total import total_of
from grader.site.coursework.weighting import TermTotal, Weighing, term_total
from grader.site.store.models import Draft
from grader.site.store.packing import unpack_texts
from grader.site.web.appeals.asking import entries_of
from grader.site.web.responses import page
from grader.site.web.site import Request
from grader.site.web.student.standing import standing_of


@dataclass
class Row:
    """One exercise of an assignment."""

    terms: Terms
    mark: ExerciseMark
    unsent: datetime | None  # when work was saved that is newer than any hand-in, and has not been handed in


@dataclass
class Card:
    """One assignment."""

    mark: AssignmentMark
    rows: list[Row]


def home(request: Request) -> HttpResponse:
    """List the assignments that the person can see: the open ones by due date, then the closed ones."""
    course, now = request.site.course, request.time
    all_terms = [ClassTerms(course, name).of(request.person) for name in course.assignments]
    visible = sorted((terms for terms in all_terms if terms.is_visible(now)), key=lambda terms: _urgency(terms, now))
    drafts = {(each.assignment, each.exercise): each for each in request.person.drafts.defer("files")}
    cards = []
    for terms in visible:
        mark = mark_of(terms)
        rows = [
            Row(terms, each, _unsent(request, terms, each, drafts.get((terms.name, each.exercise.id))))
            for each in mark.exercises
        ]
        cards.append(Card(mark, rows))
    to_do = [row for card in cards for row in card.rows if _can_gain(row, now)]
    following = min(
        to_do, key=lambda row: (_urgency(row.terms, now), not row.unsent, -_lacking(row, now)), default=None
    )
    appeals, term = entries_of(request), _term_total(cards, now)
    return page(request, "student/home.html", cards=cards, following=following, appeals=appeals, term=term)


def _term_total(cards: list[Card], now: datetime) -> TermTotal:
    """The gradebook's total, of the marks that the student may see."""
    shown = (card.mark for card in cards if not card.mark.terms.withholds_hidden_results(now))
    return term_total(Weighing(now).cell(total_of(mark)) for mark in shown)


def _urgency(terms: Terms, now: datetime) -> tuple[bool, float]:
    date = terms.due or terms.closes
    if terms.is_closed(now):
        return True, -date.timestamp() if date else 0
    return False, date.timestamp() if date else math.inf


def _unsent(request: Request, terms: Terms, mark: ExerciseMark, draft: Draft | None) -> datetime | None:
    if not draft or any(attempt.received >= draft.saved for attempt in mark.attempts):
        return None
    standing = standing_of(request.site.intake, terms, mark.exercise, unpack_texts(draft.files))
    return draft.saved if standing.has_work and not standing.attempt else None


def _lacking(row: Row, now: datetime) -> float:
    """The points that an exercise can still win, as far as the student may know."""
    mark = row.mark
    known = 0 if row.terms.withholds_hidden_results(now) else mark.score + mark.points_waiting
    return rounded((mark.max_score or 0) - known)


def _can_gain(row: Row, now: datetime) -> bool:
    """Whether to send the student to this exercise. That must not tell them a mark that is withheld."""
    mark = row.mark
    if row.terms.is_closed(now) or not mark.attempts_left:
        return False
    if row.terms.withholds_hidden_results(now):
        return bool(row.unsent) or not mark.attempts
    if (mark.held and not mark.pending and mark.attempts) or mark.override:
        return False
    if mark.max_score is None:
        return True
    # What a written answer lacks is for its marker to give, and is nothing to fix.
    answered = (each for each in mark.counting_answers.values() if not each.rubric.is_proof)
    terms, worth = (
        row.terms,
        mark.max_score - sum(each.rubric.total * (1 - each.share) for each in answered) * mark.scale,
    )
    penalty = terms.assignment.penalty(worth, worth, terms.due, now) if terms.due else 0
    return bool(row.unsent and mark.exercise.questions) or rounded(mark.score) < rounded(worth - penalty)
