"""Give answers their marks, take them back, and read what was given. Rows are only ever added."""

import threading
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from grader.formats.table import parse_number
from grader.marking import AnswerKey, Rubric
from grader.marks import mark_text
from grader.record import HumanMark, rounded
from grader.site.coursework import typed
from grader.site.coursework.answers import human_mark
from grader.site.coursework.marks import AssignmentMark
from grader.site.coursework.questions import Question
from grader.site.coursework.refusals import Conflict, NotFound, Refused
from grader.site.store.models import Marking, Person
from grader.site.store.packing import unpack_answers

MOST_SAVED_COMMENTS = 200

_one_at_a_time = threading.Lock()  # the site is one process


class Given(NamedTuple):
    """What a marking says."""

    items: list[str]
    adjustment: float = 0
    comment: str = ""
    note: str = ""
    is_withdrawn: bool = False
    offered: list[str] | None = None


class Entry(NamedTuple):
    """A marking, with what it comes to under today's rubric. That is nothing if it was withdrawn or is outdated."""

    marking: Marking
    rubric: Rubric
    mark: HumanMark | None


class MarkedMeanwhile(Conflict):
    """The answer has a newer marking than the one that the marker saw."""

    def __init__(self, newer: Marking) -> None:
        super().__init__(f"{newer.author.name} has changed this answer's mark meanwhile, so nothing was saved.")


def read(rubric: Rubric, items: Sequence[str], is_none: bool, adjustment: str, comment: str, note: str) -> Given:
    """Check what a marker has entered. A zero must be asked for."""
    if not rubric.items.keys() >= set(items):
        raise Conflict("The rubric has changed since you opened this answer. Reload the page; your text is kept.")
    chosen = [name for name in rubric.items if name in items]
    if len(chosen) + is_none > 1 and (is_none or rubric.is_proof):
        raise Refused("These choices exclude each other. Keep one of them.")
    if (beside := parse_number(adjustment.strip() or "0")) is None:
        raise Refused("The other points must be a number, such as 0.5 or -1.")
    if not (chosen or is_none or rounded(beside) > 0):
        raise Refused("Nothing is chosen. Choose an item, or “None of these” to give zero.")
    score = rounded(sum(rubric.items[name].points for name in chosen) + beside)
    if beside and not 0 <= score <= rounded(rubric.total):
        raise Refused(f"That comes to {mark_text(score)}, but a mark lies between 0 and {mark_text(rubric.total)}.")
    comment = typed.plain_text(comment, "The comment", typed.MOST_CHARACTERS)
    note = typed.plain_text(note, "The note", typed.MOST_CHARACTERS)
    return Given(chosen, rounded(beside), comment, note, offered=list(rubric.items))


def save(author: Person, question: Question, digest: str, given: Given, seen: int) -> Marking | None:
    """Mark an answer, whose newest marking was number `seen` or else 0. If that changes nothing, no row is added."""
    with _one_at_a_time:
        newest = _rows(question).filter(digest=digest).last()
        if newest and given_in(newest) == given:
            return newest if newest.pk != seen and newest.author_id == author.pk else None  # sent a second time
        if newest and newest.pk != seen:
            raise MarkedMeanwhile(newest)
        return _add(author, question, digest, given)


def undo(author: Person, question: Question, marking_id: int) -> Marking:
    """Put back what held before a marking, which must still hold. Gives that marking."""
    with _one_at_a_time:
        if not (undone := _rows(question).filter(pk=marking_id).first()):
            raise NotFound("There is no such marking.")
        rows = _rows(question).filter(digest=undone.digest)
        if given_in(newest := rows.latest("pk")) != given_in(undone):
            raise MarkedMeanwhile(newest)
        before = rows.filter(pk__lt=undone.pk).last()
        _add(author, question, undone.digest, given_in(before) if before else Given([], is_withdrawn=True))
        return undone


def given_in(marking: Marking) -> Given:
    """What a marking says."""
    return Given(
        marking.items, marking.adjustment, marking.comment, marking.note, marking.is_withdrawn, marking.offered
    )


def history(question: Question, digest: str) -> list[Entry]:
    """An answer's markings, newest first."""
    rows = _rows(question).filter(digest=digest).select_related("author").reverse()
    return [_entry(row, question.rubric) for row in rows]


def in_force(question: Question) -> list[Entry]:
    """The marks of a question's present answers, in the order of their digests."""
    newest = {row.digest: row for row in _rows(question).prefetch_related("author") if row.digest in question.answers}
    return [entry for digest in sorted(newest) if (entry := _entry(newest[digest], question.rubric)).mark]


def last_by(author: Person, question: Question) -> Given | None:
    """The mark that a marker gave last in a question."""
    last = _rows(question).filter(author=author, is_withdrawn=False).last()
    return given_in(last) if last else None


def saved_comments(question: Question) -> list[str]:
    """The paragraphs of the comments that hold in a question: the commonest first, and then the oldest."""
    newest = dict(_rows(question).values_list("digest", "comment"))
    counts = Counter(part.strip() for comment in newest.values() for part in comment.split("\n\n") if part.strip())
    return [text for text, _ in counts.most_common(MOST_SAVED_COMMENTS)]


def of_student(mark: AssignmentMark) -> list[Entry]:
    """The markings of every answer that a student has handed in for an assignment, newest first."""
    keys = {
        AnswerKey(part.exercise.id, answer.check_id, answer.digest)
        for part in mark.exercises
        for attempt in part.attempts
        for answer in unpack_answers(attempt.answers)
    }
    rows = Marking.objects.filter(assignment=mark.terms.name, digest__in={key.digest for key in keys})
    return [
        _entry(row, rubric)
        for row in rows.select_related("author").order_by("-pk")
        if AnswerKey(row.exercise, row.check_id, row.digest) in keys
        and (rubric := mark.terms.rubrics(row.exercise).get(row.check_id))
    ]


def _entry(marking: Marking, rubric: Rubric) -> Entry:
    return Entry(marking, rubric, None if marking.is_withdrawn else human_mark(marking, rubric))


def _rows(question: Question) -> QuerySet[Marking]:
    rows = Marking.objects.filter(assignment=question.assignment, exercise=question.exercise.id)
    return rows.filter(check_id=question.check_id).order_by("pk")


def _add(author: Person, question: Question, digest: str, given: Given) -> Marking:
    where = {"assignment": question.assignment, "exercise": question.exercise.id, "check_id": question.check_id}
    return Marking.objects.create(author=author, digest=digest, **where, **given._asdict())
