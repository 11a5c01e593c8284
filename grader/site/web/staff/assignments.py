"""The list of assignments, and each one's findings and marks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from django.http import HttpResponse

from grader.analysis import statistics
from grader.record import Record
from grader.site.coursework.people import students
from grader.site.coursework.sheets import Row, rows_of
from grader.site.coursework.total import Total
from grader.site.web.site import Request
from grader.site.web.staff.forms import staff_page
from grader.site.web.staff.gradebook import shown_mark
from grader.site.web.staff.listing import Value, listing
from grader.site.web.staff.live import live
from grader.site.web.staff.needs import Need, needs
from grader.site.web.staff.summaries import all_summaries, summary_of

HARDEST_CHECKS = 10


class Group(NamedTuple):
    """Some of the class, to whom the table of marks can be narrowed."""

    label: str
    has: Callable[[Total], bool]


_GROUPS = {
    "": Group("Everyone", lambda _: True),
    "held": Group("Held", lambda total: total.is_in_doubt),
    "pending": Group("Waiting for a marker", lambda total: total.pending),
    "absent": Group("Nothing handed in", lambda total: not total.has_attempts),
    "late": Group("Late penalty", lambda total: any(each.penalty for each in total.exercises)),
    "overridden": Group("Overridden", lambda total: total.has_override),
}


@live
def overview(request: Request) -> HttpResponse:
    """Every assignment, with its state and counts, and what waits for staff."""
    summaries = all_summaries(request)
    waiting, has_students = needs(request, summaries), students().exists()
    return staff_page(request, "overview.html", summaries=summaries, needs=waiting, has_students=has_students)


@live
def marks(request: Request, assignment: str) -> HttpResponse:
    """What an assignment needs, what went wrong in it, and its students' marks."""
    summary = summary_of(request, assignment)
    records, waiting = request.site.outlines.records(assignment, summary.totals), needs(request, [summary])
    only = request.GET.get("only", "")
    groups = _GROUPS if only in _GROUPS else _GROUPS | {only: _linked_group(only, waiting, records)}
    rows = [row for row in rows_of([summary.column], request.time) if groups[only].has(row.cells[0].total)]
    values: dict[str, Value] = {"": _held_first, "total": partial(shown_mark, 0)}
    for at, exercise in enumerate(summary.terms.assignment.points):
        values[f"of-{exercise}"] = partial(_exercise_mark, at)
    return staff_page(
        request,
        "marks.html",
        summary=summary,
        needs=waiting,
        groups=groups,
        table=listing(request, rows, values, len(summary.totals)),
        spread=statistics.summarise(records),
        mistakes=statistics.commonest_mistakes(records),
        alike=statistics.failing_alike(records),
        hardest=statistics.hardest_checks(records)[:HARDEST_CHECKS],
    )


def _linked_group(key: str, waiting: Sequence[Need], records: Sequence[Record]) -> Group:
    """The students of a row of "Needs you", or those who failed the check that `exercise/check` names."""
    label, numbers = "Nobody: this has been settled", set()
    for need in waiting:
        if need.key == key:
            label, numbers = need.what, set(need.students)
    exercise, _, check_id = key.partition("/")
    for record in records:
        for check in (check for each in record.exercises if each.id == exercise for check in each.checks):
            if check.id == check_id and check.status not in ("passed", *statistics.NOT_TRIED):
                label = f"Failed: {check.title}"
                numbers.add(int(record.id))
    return Group(label, lambda total: total.terms.person.pk in numbers)


def _held_first(row: Row) -> float:
    return 0 if row.cells[0].total.is_in_doubt else 1


def _exercise_mark(at: int, row: Row) -> float | None:
    exercise = row.cells[0].total.exercises[at]
    return None if exercise.is_absent or exercise.is_in_doubt else exercise.score
