"""The log of changes, and their undoing."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse

from grader.site.coursework import changes, deciding, releases
from grader.site.coursework.changes import Decision, Extension, Release, Settings, UploadOverride
from grader.site.coursework.refusals import NotFound
from grader.site.store.models import Change
from grader.site.web.site import Request
from grader.site.web.staff import addresses
from grader.site.web.staff.forms import Mistake, entered, saved, staff_page, submit

ENTRIES_ON_A_PAGE = 100


@dataclass
class Entry:
    """A change, as one member of staff sees it."""

    change: Change
    decision: Decision
    is_undone: bool
    can_undo: bool

    @property
    def kind(self) -> str:
        """The decision's tag, such as `override`."""
        return str(self.decision.__struct_config__.tag)


def entries(request: Request, **which: object) -> list[Entry]:
    """The changes with these values of their fields, newest first."""
    return _entries(request, _newest_first().filter(**which))


def show(request: Request) -> HttpResponse:
    """Every change, a page at a time."""
    part = Paginator(_newest_first(), ENTRIES_ON_A_PAGE).get_page(request.GET.get("page"))
    return staff_page(request, "changes.html", part=part, entries=_entries(request, part))


def undo(request: Request, change_id: int) -> HttpResponse:
    """Ask for a reason, and undo a change."""

    def save() -> HttpResponse:
        change = _find(request, change_id).change
        deciding.undo(request.person, entered(request, "reason"), request.site.course, change)
        return saved(_page_of(request, change))

    ask = partial(_ask, request, change_id)
    return submit(request, "undo", save, ask) if request.method == "POST" else ask()


def _ask(request: Request, change_id: int, mistake: Mistake | None = None) -> HttpResponse:
    entry = _find(request, change_id)
    change, moves_dates = entry.change, isinstance(entry.decision, Extension | Settings)
    visible = releases.have_been_visible(request.site.course, change.assignment, request.time) if moves_dates else []
    return staff_page(request, "undo.html", mistake, entry=entry, visible=visible, back=_page_of(request, change))


def _page_of(request: Request, change: Change) -> str:
    """The page that shows what a change did."""
    if isinstance(decision := changes.decision_of(change), UploadOverride):
        return addresses.of_upload(decision.upload)
    if change.assignment not in request.site.course.assignments:
        return addresses.of_person(change.person) if change.person else "/staff/changes"
    if isinstance(decision, Release):
        return addresses.of_solutions(change.assignment)
    if change.person:
        return addresses.of_student(change.assignment, change.person)
    return addresses.of_assignment(change.assignment)


def _find(request: Request, change_id: int) -> Entry:
    if not (found := entries(request, pk=change_id)):
        raise NotFound("There is no such change.")
    return found[0]


def _newest_first() -> QuerySet[Change]:
    return Change.objects.select_related("author", "person", "undone_by").order_by("-pk")


def _entries(request: Request, found: Iterable[Change]) -> list[Entry]:
    made = []
    for change in found:
        is_undone = hasattr(change, "undone_by")
        can_undo = not (is_undone or change.undoes_id) and deciding.may_undo(request.person, change)
        made.append(Entry(change, changes.decision_of(change), is_undone, can_undo))
    return made
