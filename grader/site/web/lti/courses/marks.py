"""How each student's mark stands with the LMS, and what a teacher can do about it."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from django.http import HttpResponse, HttpResponseRedirect

from grader.analysis.search import plain
from grader.site.coursework.marks import mark_of
from grader.site.coursework.refusals import NotFound
from grader.site.coursework.terms import ClassTerms
from grader.site.lti import columns, services
from grader.site.lti.cells import Cell, Standing, cells_of
from grader.site.lti.models import Column, Delivery, LmsCourse
from grader.site.web.lti.courses.pages import address_of, course_page, find_course, waiting_for_lms
from grader.site.web.site import Request
from grader.site.web.staff.forms import Mistake, entered, saved, submit

_ORDER = list(Standing)


@dataclass
class Sending:
    """One assignment's marks in one LMS course."""

    name: str
    title: str
    cells: dict[Column, list[Cell]]  # those that need attention first
    is_gone: bool  # it had a column, and has none now

    @property
    def counts(self) -> dict[Standing, int]:
        """How many cells stand each way."""
        counted = Counter(cell.standing for cells in self.cells.values() for cell in cells)
        return {standing: counted[standing] for standing in _ORDER if counted[standing]}

    @property
    def problems(self) -> list[str]:
        """Why nothing is being sent."""
        return list(dict.fromkeys(column.problem for column in self.cells if column.problem))


def sending(request: Request, course: LmsCourse, name: str) -> Sending:
    """How an assignment's marks stand."""
    own = request.site.course
    if name not in own.assignments:
        raise NotFound("There is no such assignment.")
    found, cells = list(course.columns.filter(assignment=name).order_by("pk")), {}
    for column in found:
        if not column.is_gone:
            listed = cells_of(column, request.site.totals.of(own, name), request.time)
            cells[column] = sorted(listed, key=lambda cell: (_ORDER.index(cell.standing), plain(cell.entry.name)))
    return Sending(name, own.title_of(name), cells, bool(found) and not cells)


def show(request: Request, course_id: int, assignment: str, mistake: Mistake | None = None) -> HttpResponse:
    """Each student's state."""
    course = find_course(course_id)
    shown = sending(request, course, assignment)
    return course_page(request, course, "marks.html", mistake, sending=shown, Standing=Standing)


def add_column(request: Request, course_id: int, assignment: str) -> HttpResponse:
    """Find or make an assignment's column."""
    course = find_course(course_id)
    mark = mark_of(ClassTerms(request.site.course, assignment).of(request.person))

    def add() -> HttpResponse:
        services.ask_again(course.registration)
        with waiting_for_lms(request):
            columns.provide(course, assignment, mark.terms.title, mark.max_score)
        request.site.outbox.wake()
        return saved(address_of(course, assignment))

    return submit(request, "column", add, partial(show, request, course_id, assignment))


def retry(request: Request, course_id: int) -> HttpResponse:
    """Try again all that has not arrived."""
    course = find_course(course_id)
    with waiting_for_lms(request):
        request.site.outbox.try_again(course)
    return HttpResponseRedirect(address_of(course, entered(request, "assignment")))


def replace_edit(request: Request, course_id: int, delivery_id: int) -> HttpResponse:
    """Send one mark over a grade that was edited in the LMS."""
    course = find_course(course_id)
    if not (delivery := Delivery.objects.filter(column__course=course, pk=delivery_id).first()):
        raise NotFound("There is no such mark.")
    with waiting_for_lms(request):
        request.site.outbox.replace_edit(delivery)
    return saved(address_of(course, delivery.column.assignment))
