"""What each request of the marking pages is about: one marker, at one question."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse

from grader.site.coursework import markings
from grader.site.coursework.claims import Marker, QuestionClaims
from grader.site.coursework.markings import Entry
from grader.site.coursework.questions import Question
from grader.site.coursework.refusals import Conflict, NotFound
from grader.site.web.marking import sources
from grader.site.web.responses import page
from grader.site.web.site import Request
from grader.site.web.staff import addresses
from grader.site.web.staff.forms import Mistake, common_values

NO_ITEM = "-"  # in the filter by item; no item has this name


@dataclass
class QuestionContext:
    """A request about one question."""

    request: Request
    question: Question

    @property
    def marker(self) -> Marker:
        """Who asks."""
        return _marker(self.request)

    @property
    def claims(self) -> QuestionClaims:
        """Who has which of the answers."""
        return _claims(self.request, self.question)

    def afresh(self) -> "QuestionContext":
        """The same, after a change of marks."""
        return _context(self.request, self.question.assignment, self.question.exercise.id, self.question.check_id)

    def filtered(self, entries: list[Entry] | None = None) -> list[Entry]:
        """The marks that fit the address's `item` and `marker`."""
        item, marker = self.request.GET.get("item"), self.request.GET.get("marker")
        return [
            entry
            for entry in (markings.in_force(self.question) if entries is None else entries)
            if (not item or item in (entry.marking.items or [NO_ITEM]))
            and (not marker or marker == str(entry.marking.author_id))
        ]

    def values(self, mistake: Mistake | None = None) -> dict[str, Any]:
        """What every template about a question is given."""
        about = {"question": self.question, "here": address_of(self.question), "query": self.request.GET.dict()}
        return common_values(self.request, mistake) | about

    def page(self, template: str, mistake: Mistake | None = None, **values: object) -> HttpResponse:
        """Fill in a template of `templates/marking/`."""
        status = mistake.status if mistake else 200
        return page(self.request, f"marking/{template}", status, **self.values(mistake), **values)


def address_of(question: Question) -> str:
    """Where a question is marked."""
    return addresses.of_question(question.assignment, question.exercise.id, question.check_id)


def colleagues_at(request: Request, question: Question) -> list[Marker]:
    """Who else has an answer to a question open."""
    return list(_claims(request, question).of_others(_marker(request), request.time).values())


def _marker(request: Request) -> Marker:
    return Marker(request.person.pk, request.person.name)


def _claims(request: Request, question: Question) -> QuestionClaims:
    return request.site.claims.on(question.assignment, question.exercise.id, question.check_id)


def with_question(view: Callable[[QuestionContext], HttpResponse]) -> Callable[..., HttpResponse]:
    """Give a view the question that its address names. A tab that was left open never marks in another's name."""

    def wrapped(request: Request, assignment: str, exercise: str, check_id: str) -> HttpResponse:
        if request.headers.get("X-Person") not in (None, str(request.person.pk)):
            raise Conflict("Someone else has signed in on this browser. Reload the page.")
        return view(_context(request, assignment, exercise, check_id))

    return wrapped


def _context(request: Request, assignment: str, exercise: str, check_id: str) -> QuestionContext:
    for question in sources.questions(request, assignment):
        if (question.exercise.id, question.check_id) == (exercise, check_id):
            return QuestionContext(request, question)
    raise NotFound("This assignment has no such question or theorem.")
