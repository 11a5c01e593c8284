"""The term's marks: students by assignments, with the weighted total."""

from functools import partial

from django.http import HttpResponse

from grader.site.coursework import sheets
from grader.site.coursework.sheets import Row
from grader.site.coursework.weighting import Standing
from grader.site.web.responses import attachment
from grader.site.web.site import Request, collect_due_drafts
from grader.site.web.staff.forms import staff_page
from grader.site.web.staff.listing import Value, listing
from grader.site.web.staff.live import live
from grader.site.web.staff.summaries import all_summaries, summary_of

_WITHOUT_A_NUMBER = (Standing.NOTHING, Standing.HELD)


@live
def show(request: Request) -> HttpResponse:
    """The gradebook."""
    summaries = all_summaries(request)
    rows = sheets.rows_of([summary.column for summary in summaries], request.time)
    values: dict[str, Value] = {f"of-{each.terms.name}": partial(shown_mark, at) for at, each in enumerate(summaries)}
    values["total"] = lambda row: None if row.total.standing in _WITHOUT_A_NUMBER else row.total.so_far
    return staff_page(request, "gradebook.html", summaries=summaries, table=listing(request, rows, values, len(rows)))


def shown_mark(column: int, row: Row) -> float | None:
    """The number that a page shows in a cell, if it shows one."""
    cell = row.cells[column]
    return None if cell.standing in _WITHOUT_A_NUMBER else cell.total.score


def download(request: Request) -> HttpResponse:
    """The gradebook as CSV."""
    collect_due_drafts(request)
    columns = [summary.column for summary in all_summaries(request)]
    return _csv("gradebook.csv", sheets.gradebook_csv(columns, request.time))


def download_assignment(request: Request, assignment: str) -> HttpResponse:
    """One assignment's marks as CSV."""
    collect_due_drafts(request)
    return _csv(f"{assignment}.csv", sheets.assignment_csv(summary_of(request, assignment).column, request.time))


def _csv(name: str, content: bytes) -> HttpResponse:
    return attachment(name, content, "text/csv; charset=utf-8")
