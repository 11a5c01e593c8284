"""Where the answers that staff mark come from."""

from collections.abc import Callable, Iterable
from datetime import datetime

from grader.site.coursework.questions import Item, Question, by_question, handed_in
from grader.site.coursework.terms import ClassTerms
from grader.site.web.site import Request, Site

# A source is asked at every request, so it must be quick, and leave all that is slow to `Item.load`.
Source = Callable[[Site, ClassTerms, datetime], Iterable[Item]]

SOURCES: list[Source] = [
    lambda site, class_terms, now: handed_in(site.totals, class_terms, now),
    lambda site, class_terms, now: site.uploads.answers(class_terms),
]


def questions(request: Request, assignment: str) -> list[Question]:
    """An assignment's questions and theorems, with the answers from every source."""
    class_terms = ClassTerms(request.site.course, assignment)
    items = (item for source in SOURCES for item in source(request.site, class_terms, request.time))
    return by_question(class_terms, items)
