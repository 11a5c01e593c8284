"""What waits for a marker in the whole course, and what has been marked in one question."""

from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import HttpResponse

from grader.site.coursework import markings
from grader.site.coursework.anonymous import without_names
from grader.site.coursework.claims import Marker
from grader.site.coursework.questions import EqualAnswers, Progress, Question
from grader.site.web.marking import sources
from grader.site.web.marking.context import NO_ITEM, QuestionContext, address_of, colleagues_at
from grader.site.web.responses import page
from grader.site.web.site import Request
from grader.site.web.staff.forms import common_values

ANSWERS_ON_A_PAGE = 50


class Row(NamedTuple):
    """A question in the overview."""

    question: Question
    progress: Progress
    address: str
    colleagues: list[Marker]


def overview(request: Request) -> HttpResponse:
    """Every question, and every theorem with a proof for a marker. Assignments in which something waits come first."""
    rows = {}
    for name in request.site.course.assignments:
        rows[name] = [
            Row(each, each.progress(), address_of(each), colleagues_at(request, each))
            for each in sources.questions(request, name)
            if each.answers or each.not_yet or not each.rubric.is_proof
        ]
    names = sorted(filter(rows.get, rows), key=lambda name: not any(row.progress.waiting for row in rows[name]))
    return page(request, "marking/overview.html", **common_values(request), rows={name: rows[name] for name in names})


def marked(context: QuestionContext) -> HttpResponse:
    """The marked answers that fit the filter, a page at a time."""
    entries, query = markings.in_force(context.question), context.request.GET
    markers = {str(entry.marking.author_id): entry.marking.author.name for entry in entries}
    part = Paginator(context.filtered(entries), ANSWERS_ON_A_PAGE).get_page(query.get("page"))
    digests = [entry.marking.digest for entry in part]
    texts = {digest: _text(context.question.answers[digest], "names" in query) for digest in digests}
    return context.page("marked.html", part=part, texts=texts, markers=markers, no_item=NO_ITEM)


def _text(answer: EqualAnswers, shows_names: bool) -> str:
    item = answer.items[0]
    result = item.load() if shows_names else without_names(item.load(), item.student)
    return next((check.answer.text for check in result.checks if check.answer and check.id == item.key.check_id), "")
