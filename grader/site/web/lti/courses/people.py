"""Who the users of an LMS course are on this site."""

import re
from functools import partial

from django.http import HttpResponse

from grader.analysis.search import plain
from grader.site.coursework import accounts
from grader.site.coursework.refusals import NotFound, Refused
from grader.site.lti import alerts, doubts, joining
from grader.site.lti.models import Account, LmsCourse, RosterEntry
from grader.site.web.lti.courses.pages import address_of, course_page, find_course
from grader.site.web.site import Request
from grader.site.web.staff.forms import Mistake, entered, saved, submit

MOST_AT_ONCE = 300  # doubts in one form
NEW = "new"


def everyone(request: Request, course_id: int, mistake: Mistake | None = None) -> HttpResponse:
    """Those in doubt, those who are joined, and the students whom the LMS doesn't have."""
    course = find_course(course_id)
    waiting, outside = doubts.of_course(course), alerts.outside_the_lms()
    known = Account.objects.filter(registration=course.registration).select_related("person")
    people = {account.sub: account.person for account in known}
    entries = sorted(course.entries.exclude(role=""), key=lambda entry: plain(entry.name))
    offered = {person for doubt in waiting for person in doubt.lookalikes}
    return course_page(
        request,
        course,
        "people.html",
        mistake,
        doubts=waiting[:MOST_AT_ONCE],
        in_doubt=len(waiting),
        joined={entry: people[entry.sub] for entry in entries if entry.sub in people},
        outside=[person for person in outside if person not in offered],
        with_work=set(alerts.with_work(outside)),
    )


def show(request: Request, course_id: int, entry_id: int, mistake: Mistake | None = None) -> HttpResponse:
    """One user, who can be joined to anybody here, or separated from them."""
    course = find_course(course_id)
    entry = _find_entry(course, entry_id)
    free = sorted(joining.unjoined(course.registration), key=lambda person: plain(person.name))
    return course_page(request, course, "user.html", mistake, entry=entry, joined=doubts.person_of(entry), free=free)


def join(request: Request, course_id: int) -> HttpResponse:
    """Take all of a form's decisions, or none. A field `user-N` holds a person's number, `new` or nothing."""
    course = find_course(course_id)

    def save() -> HttpResponse:
        fields = filter(None, (re.fullmatch(r"user-(\d{1,18})", name) for name in request.POST))
        if not (choices := {int(found[1]): choice for found in fields if (choice := entered(request, found.string))}):
            raise Refused("Nothing was chosen.")
        with accounts.in_turn():
            people = {str(person.pk): person for person in accounts.everyone()}
            for entry_id, choice in choices.items():
                if choice != NEW and choice not in people:
                    raise NotFound("There is no such person.")
                doubts.join(request.person, _find_entry(course, entry_id), people.get(choice))
        request.site.outbox.wake()
        return saved(f"{address_of(course)}/people")

    return submit(request, "join", save, partial(everyone, request, course_id))


def separate(request: Request, course_id: int, entry_id: int) -> HttpResponse:
    """Undo a join."""
    course = find_course(course_id)

    def save() -> HttpResponse:
        doubts.separate(request.person, _find_entry(course, entry_id))
        request.site.outbox.wake()
        return saved(f"{address_of(course)}/people/{entry_id}")

    return submit(request, "separate", save, partial(show, request, course_id, entry_id))


def _find_entry(course: LmsCourse, entry_id: int) -> RosterEntry:
    if not (entry := course.entries.filter(pk=entry_id).first()):
        raise NotFound("This LMS course has no such user.")
    return entry
