"""The page Course, and its forms."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseRedirect

from grader.site.coursework.refusals import Refused
from grader.site.grading.outdated import graded_otherwise
from grader.site.regrading import history
from grader.site.regrading.cautions import cautions
from grader.site.regrading.differences import differences
from grader.site.regrading.reload import Reload, Stage
from grader.site.web.responses import json
from grader.site.web.site import Request
from grader.site.web.staff import log
from grader.site.web.staff.forms import Mistake, entered, staff_page, submit

ADDRESS = "/staff/course"
ROWS_ON_A_PAGE = 100
CATCHING_UP_SECONDS = 5


def show(request: Request, mistake: Mistake | None = None) -> HttpResponse:
    """How the course on disk differs, or how far its reload has come."""
    site = request.site
    values = _of_the_disk(request) | {
        "source": site.running.places.source,
        "entries": log.entries(request, **history.OF_THE_COURSE),
        "undoable": history.undoable(site.running.places.data),
        "is_applied": "applied" in request.GET,
        "stage": "",
        "outdated": 0,
        "late": request.GET.get("applied", "").isdecimal() and request.GET["applied"].lstrip("0"),
    }
    if reload := site.reloads.current:
        reload.catch_up(CATCHING_UP_SECONDS)
        values |= _of_the_reload(request, reload)
    else:
        values["outdated"] = graded_otherwise(site.course, site.queue.checks.digests).count()
    return staff_page(request, "course.html", mistake, reload=reload, **values)


def progress(request: Request) -> HttpResponse:
    """How far the reload has come, for the page's script."""
    reload = request.site.reloads.current
    return json({"stage": reload.stage.name, "done": reload.done, "total": reload.total} if reload else {})


def reload(request: Request) -> HttpResponse:
    """Take a copy of the course on disk, and start on it."""
    return _act(request, "reload", request.site.reloads.begin)


def undo(request: Request, change_id: int) -> HttpResponse:
    """Start to go back to the version before a change."""
    return _act(request, "reload", partial(request.site.reloads.begin_undo, change_id))


def cancel(request: Request) -> HttpResponse:
    """Drop the reload."""
    return _act(request, "reload", request.site.reloads.cancel)


def apply(request: Request) -> HttpResponse:
    """Put the reloaded course in force."""
    site = request.site

    def act() -> HttpResponse:
        seen = None if entered(request, "regardless") else entered(request, "seen")
        late = site.reloads.apply(request.person, entered(request, "reason"), entered(request, "version"), seen)
        site.totals.warm(site.course)
        return HttpResponseRedirect(f"{ADDRESS}?applied={late}")

    return submit(request, "apply", act, partial(show, request))


def _act(request: Request, form: str, action: Callable[[], None]) -> HttpResponse:
    def act() -> HttpResponse:
        action()
        return HttpResponseRedirect(ADDRESS)

    return submit(request, form, act, partial(show, request))


def _of_the_disk(request: Request) -> dict[str, object]:
    """How the course on disk differs from the one that is being reloaded, or else from the one that runs."""
    reload = request.site.reloads.current
    last_read = reload.course if reload and not reload.undone else request.site.course
    try:
        return {"on_disk": differences(last_read, request.site.reloads.on_disk()), "unreadable": ""}
    except (Refused, OSError) as error:  # a file may go while it is being read
        return {"on_disk": None, "unreadable": str(error)}


def _of_the_reload(request: Request, reload: Reload) -> dict[str, object]:
    stage = reload.stage
    values: dict[str, object] = {"stage": stage.name}
    if stage is not Stage.READY:
        return values
    plan, number = reload.plan(), request.GET.get("page")
    known = cautions(request.site.course)
    return values | {
        "plan": plan,
        "differences": differences(request.site.course, reload.course),
        "cautions": [each for each in cautions(reload.course) if each not in known],
        "counts": Counter(move.direction.name for move in plan.preview.moves),
        "faults": sum(spare.is_fault for spare in plan.spares.values()),
        "part": Paginator(plan.preview.moves, ROWS_ON_A_PAGE).get_page(number),
    }
