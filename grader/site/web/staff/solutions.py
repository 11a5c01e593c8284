"""An assignment's worked solutions: whether students can read each, why not yet, and their release."""

from functools import partial

from django.http import HttpResponse

from grader.site.coursework import accounts, releases
from grader.site.coursework.releases import Solutions
from grader.site.coursework.terms import ClassTerms
from grader.site.web.site import Request
from grader.site.web.staff import addresses, log
from grader.site.web.staff.forms import Mistake, entered, saved, staff_page, submit


def show(request: Request, assignment: str, mistake: Mistake | None = None) -> HttpResponse:
    """List the solutions, each with what keeps it from students."""
    terms = ClassTerms(request.site.course, assignment)
    solutions = Solutions(request.site.course, assignment, request.time)
    shown = [name for name in solutions.written if solutions.show(name)]
    entries = log.entries(request, assignment=assignment, person=None)
    return staff_page(
        request,
        "solutions.html",
        mistake,
        terms=terms,
        solutions=solutions,
        shown=shown,
        once_shown=releases.once_shown(),
        entries=[entry for entry in entries if entry.kind in ("release", "shown")],
    )


def release(request: Request, assignment: str) -> HttpResponse:
    """Release the solutions that are ticked."""

    def save() -> HttpResponse:
        ticked = [name.removeprefix("release/") for name in request.POST if name.startswith("release/")]
        with accounts.in_turn():
            terms = ClassTerms(request.site.course, assignment)
            solutions = Solutions(terms.course, terms.name, request.time)
            releases.release(request.person, entered(request, "reason"), solutions, ticked)
        return saved(addresses.of_solutions(assignment))

    return submit(request, "release", save, partial(show, request, assignment))
