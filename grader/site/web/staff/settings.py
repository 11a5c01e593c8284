"""Open an assignment, and change its dates and settings. What is not changed still follows course.yaml."""

from datetime import UTC, datetime, tzinfo
from functools import partial
from typing import Any
from zoneinfo import available_timezones

from django.http import HttpResponse

from grader.course.schedule import Assignment, LatePolicy
from grader.digests import digest
from grader.site.coursework import accounts, deciding, releases, typed
from grader.site.coursework.refusals import Conflict, Refused
from grader.site.coursework.terms import ClassTerms
from grader.site.web.site import Request
from grader.site.web.staff import addresses, log
from grader.site.web.staff.forms import Mistake, entered, require_unchanged, saved, staff_page, submit

_DATES = ("opens", "due", "closes")
_LATE = LatePolicy.__struct_fields__
_ZONES = available_timezones() - {"localtime"} | {"UTC"}


def edit(request: Request, assignment: str) -> HttpResponse:
    """Show the form, or save it."""

    def save() -> HttpResponse:
        with accounts.in_turn():
            terms = ClassTerms(request.site.course, assignment)
            require_unchanged(request, _state(request, terms))
            deciding.change_settings(request.person, entered(request, "reason"), terms, _changed(request, terms))
        return saved(addresses.of_assignment(assignment))

    show = partial(_show, request, assignment)
    return submit(request, "settings", save, show) if request.method == "POST" else show()


def open_now(request: Request, assignment: str) -> HttpResponse:
    """Let students see an assignment from this minute."""

    def save() -> HttpResponse:
        with accounts.in_turn():
            terms = ClassTerms(request.site.course, assignment)
            if terms.problem:
                raise Conflict("Save these settings first.")
            if not terms.assignment.has_opened(request.time):
                now = request.time.astimezone(_zone(terms.assignment))
                values = {"opens": now.isoformat(" ", "minutes")}
                deciding.change_settings(request.person, "Opened for students.", terms, values)
        return saved(addresses.of_assignment(assignment))

    return submit(request, "settings", save, partial(_show, request, assignment))


def _show(request: Request, assignment: str, mistake: Mistake | None = None) -> HttpResponse:
    terms = ClassTerms(request.site.course, assignment)
    fields = _fields(terms.assignment)
    if mistake and entered(request, "seen") != _state(request, terms):
        mistake.typed = {"reason": entered(request, "reason")}  # the rest would take back a colleague's change
    written = _fields(request.site.course.assignments[assignment])
    return staff_page(
        request,
        "settings.html",
        mistake,
        terms=terms,
        fields=fields,
        replaced={name: text for name, text in written.items() if text != fields[name]},
        zones={zone: zone for zone in sorted(_ZONES)},
        seen=_state(request, terms),
        visible=releases.have_been_visible(terms.course, assignment, request.time),
        entries=log.entries(request, assignment=assignment, person=None),
    )


def _state(request: Request, terms: ClassTerms) -> str:
    """What a change of dates rests on."""
    return digest([_fields(terms.assignment), releases.have_been_visible(terms.course, terms.name, request.time)])


def _zone(assignment: Assignment) -> tzinfo:
    return assignment.zone if assignment.time_zone in _ZONES else UTC


def _fields(assignment: Assignment) -> dict[str, str]:
    """An assignment's settings, as the form shows them."""
    zone = _zone(assignment)
    dates: dict[str, datetime | None] = {
        "opens": assignment.opening(),
        "due": assignment.deadline() if assignment.due else None,
        "closes": assignment.closing(None) if assignment.closes else None,
    }
    late = assignment.late or LatePolicy()
    return {
        **{name: f"{date.astimezone(zone):%Y-%m-%dT%H:%M}" if date else "" for name, date in dates.items()},
        "time_zone": str(zone),
        "attempts": str(assignment.attempts),
        "counts": assignment.counts,
        "hidden_results": assignment.hidden_results,
        "percent_per_day": f"{late.percent_per_day:g}" if assignment.late else "",
        "of": late.of,
        "grace_minutes": str(late.grace_minutes or ""),
        "zero_after_days": "" if late.zero_after_days is None else str(late.zero_after_days),
    }


def _changed(request: Request, terms: ClassTerms) -> dict[str, Any]:
    """The keys that the form gives other values. If earlier settings no longer fit, it replaces them all."""
    shown = _fields(terms.assignment)
    sent = {name: request.POST.get(name, text).strip() for name, text in shown.items()}
    names = {name for name in shown if terms.problem or sent[name] != shown[name]}
    if "time_zone" in names or (names.intersection(_DATES) and terms.assignment.time_zone not in _ZONES):
        names.add("time_zone")
        names.update(name for name in _DATES if sent[name])  # they keep their time on the clock
        if sent["time_zone"] not in _ZONES:
            raise Refused("Choose a time zone from the list.")
    values: dict[str, Any] = {name: sent[name] for name in sent if name in names and name not in _LATE}
    values |= {name: typed.date(sent[name], f"The date for `{name}`") for name in _DATES if name in names}
    if "attempts" in names:
        values["attempts"] = typed.whole_number(sent["attempts"], "The number of attempts", 1, 1000)
    if names.intersection(_LATE):
        values["late"] = _late_policy(sent)
    return values


def _late_policy(sent: dict[str, str]) -> dict[str, Any] | None:
    policy: dict[str, Any] = {}
    if sent["percent_per_day"]:
        policy["percent_per_day"] = typed.amount(sent["percent_per_day"], "The percentage", 100)
    if sent["grace_minutes"]:
        policy["grace_minutes"] = typed.whole_number(sent["grace_minutes"], "The grace", 0, 1_000_000)
    if sent["zero_after_days"]:
        policy["zero_after_days"] = typed.whole_number(sent["zero_after_days"], "The number of days", 0, 3650)
    return policy | {"of": sent["of"]} if policy else None
