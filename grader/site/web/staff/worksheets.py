"""Fill in an LMS's worksheet with an assignment's marks."""

import base64
from collections.abc import Sequence

from django.http import HttpResponse

from grader.course.loading import select
from grader.site.coursework.marks import class_marks
from grader.site.coursework.terms import ClassTerms
from grader.site.records import Records
from grader.site.web.site import Request, collect_due_drafts
from grader.site.web.staff.forms import Mistake, chosen_file, staff_page, submit
from grader.site.worksheets import filled_in, students_by_id


def fill(request: Request, assignment: str) -> HttpResponse:
    """Ask for the worksheet, and offer the files to upload. None is stored, so the page itself holds them."""
    terms = ClassTerms(request.site.course, assignment)

    def show(
        mistake: Mistake | None = None, files: dict[str, str] | None = None, advice: Sequence[str] = ()
    ) -> HttpResponse:
        return staff_page(request, "worksheet.html", mistake, terms=terms, files=files, advice=advice)

    def fill_in() -> HttpResponse:
        collect_due_drafts(request)
        selection, people = select(terms.course, assignment=assignment), students_by_id()
        marks, whole = zip(people, class_marks(terms, people.values()), strict=True), Records(selection).whole
        with chosen_file(request, "roster") as path:
            uploads = filled_in(path, selection, [whole(id, mark) for id, mark in marks if not mark.is_absent])
        return show(
            None, {name: base64.b64encode(each).decode() for name, each in uploads.files.items()}, uploads.advice
        )

    return submit(request, "worksheet", fill_in, show) if request.method == "POST" else show()
