"""What the exercise page and each of its requests are about: one person, at one exercise of one assignment."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

import msgspec
from django.http import HttpResponse

from grader.course.model import Exercise
from grader.site.coursework.exercise_marks import ExerciseMark
from grader.site.coursework.marks import mark_in
from grader.site.coursework.refusals import Refused
from grader.site.coursework.terms import Terms
from grader.site.web.responses import rendered
from grader.site.web.site import Request, own_terms

Body = TypeVar("Body")


class OtherPerson(Refused):
    """The page was opened by someone else than the one who is now signed in, in the same browser."""

    status = 412


@dataclass
class ExerciseContext:
    """A request about one exercise."""

    request: Request
    terms: Terms
    exercise: Exercise

    def mark(self) -> ExerciseMark:
        """The person's mark, with their attempts."""
        return mark_in(self.terms, self.exercise.id)

    def following(self) -> Exercise | None:
        """The assignment's next exercise."""
        after = dict(pairwise(self.terms.assignment.points)).get(self.exercise.id)
        return self.terms.exercise(after) if after else None

    def body(self, kind: type[Body]) -> Body:
        """The request's JSON."""
        try:
            return msgspec.json.decode(self.request.body, type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise Refused(f"The request can't be read: {error}.") from None

    def html(self, template: str, **values: object) -> str:
        """Fill in a template of `templates/student/`."""
        return rendered(self.request, f"student/{template}.html", terms=self.terms, exercise=self.exercise, **values)


def with_context(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Give a view what its address names. A tab that was left open never writes into the next person's work."""

    def wrapped(request: Request, assignment: str, exercise: str, **arguments: Any) -> HttpResponse:
        if request.headers.get("X-Person") not in (None, str(request.person.pk)):
            raise OtherPerson("Someone else has signed in on this browser.")
        terms = own_terms(request, assignment)
        return view(ExerciseContext(request, terms, terms.exercise(exercise)), **arguments)

    return wrapped
