"""The exercise page, and what it needs that no grader is asked for."""

import base64
import re

import msgspec
from django.http import HttpResponse
from django.utils.crypto import salted_hmac
from markupsafe import Markup
from msgspec import Struct

from grader.course.parts import parts
from grader.course.pictures import data_urls
from grader.course.worked import has_worked_solution, worked_solution
from grader.errors import UserError
from grader.formats.kinds import DATA_SUFFIXES
from grader.formats.written import MAX_ANSWER
from grader.judge.questions import check_questions
from grader.marking import question_check_id
from grader.maths.limits import FILE_CHARACTERS
from grader.output.html.markup import illustrated, markdown
from grader.output.html.pages import typeset_statement
from grader.record import Source
from grader.site.coursework import drafts
from grader.site.coursework.awaiting import question_name
from grader.site.coursework.editor_files import blank_files
from grader.site.coursework.refusals import Conflict, Forbidden, NotFound
from grader.site.coursework.releases import Solutions
from grader.site.web.access import STAFF
from grader.site.web.reading_time import rationed
from grader.site.web.responses import json, page
from grader.site.web.site import Request
from grader.site.web.staff import addresses
from grader.site.web.student import drafting, typed_answers
from grader.site.web.student.context import ExerciseContext
from grader.workspace import handout

_HEADING = re.compile(r"<h(?P<level>\d)>(?P<text>.*?)</h\d>", re.DOTALL)


class _Typed(Struct):
    text: str


def exercise_page(context: ExerciseContext) -> HttpResponse:
    """The statement beside the editor."""
    request, terms, exercise = context.request, context.terms, context.exercise
    blank = blank_files(request.site.intake, exercise, terms.person)
    overview = drafting.overview(context, drafts.Saved(drafts.draft_of(request.site.intake, terms, exercise.id)))
    html = context.html(
        "exercise",
        statement=_with_headings_from(3, typeset_statement(exercise)),
        is_personal=exercise.is_personal and f"{exercise.id}.yaml" in blank,
        sections=typed_answers.sections_of(blank.get(f"{exercise.id}.yaml", "")),
        worth=_question_points(context),
        parts=parts(exercise),
        has_solution=has_worked_solution(exercise) and (terms.person.role in STAFF or _is_solution_shown(context)),
        following=context.following(),
        overview=overview,
        start={
            "person": terms.person.pk,
            "exercise": exercise.id,
            "names": sorted(blank, key=_tab_order),
            "key": _browser_key(context),
            "dataStubs": {name: text for name, text in blank.items() if name.endswith(DATA_SUFFIXES)},
            "overview": msgspec.to_builtins(overview),
        },
    )
    return HttpResponse(html)


def solution(context: ExerciseContext) -> HttpResponse:
    """The worked solution. A student is not told whose extension, or which other assignment, keeps it back."""
    terms, exercise = context.terms, context.exercise
    if not has_worked_solution(exercise):
        raise NotFound("This exercise has no worked solution.")
    is_shown, is_staff = _is_solution_shown(context), terms.person.role in STAFF
    if not (is_shown or is_staff):
        raise Forbidden("The worked solution is shown once your teacher has released it, and nobody can still hand in.")
    try:
        typeset = _with_headings_from(2, illustrated(worked_solution(exercise), data_urls(exercise)))
    except UserError as error:
        raise Conflict(str(error) if is_staff else "The worked solution has a fault. Tell your teacher.") from None
    staff_address = addresses.of_solutions(terms.name)
    return HttpResponse(context.html("solution", solution=typeset, is_shown=is_shown, staff_address=staff_address))


def answers(context: ExerciseContext) -> HttpResponse:
    """Say how each typed answer is read, and nothing of whether it is right."""
    text = context.body(_Typed).text[:FILE_CHARACTERS]
    stub = blank_files(context.request.site.intake, context.exercise, context.terms.person).get(
        f"{context.exercise.id}.yaml", ""
    )
    shown = {path: context.html("reading", preview=each) for path, each in typed_answers.previews(text, stub).items()}
    return json(shown)


def written(context: ExerciseContext) -> HttpResponse:
    """Typeset each written answer as it is read."""
    exercise = context.exercise
    with rationed(context.request.person):
        checks = check_questions(exercise, Source(f"{exercise.id}.md", context.body(_Typed).text))
        return json({question_name(check): context.html("written", check=check, most=MAX_ANSWER) for check in checks})


def proof_guide(request: Request) -> HttpResponse:
    """How to write a proof, as in a handout."""
    title, _, text = handout.proof_guide().decode().partition("\n")
    guide = _with_headings_from(2, markdown(text))
    return page(request, "student/proof_guide.html", title=title.strip("# "), guide=guide)


def _is_solution_shown(context: ExerciseContext) -> bool:
    terms, now = context.terms, context.request.time
    return terms.is_closed(now) and Solutions(terms.course, terms.name, now).show(context.exercise.id)


def _tab_order(name: str) -> tuple[bool, bool]:
    """Work on paper comes before its code, and what is written about the results comes last."""
    return name.endswith(".md"), name.endswith(".py")


def _question_points(context: ExerciseContext) -> dict[str, float]:
    """What each question is worth in the assignment."""
    names, rubrics = context.exercise.questions, context.terms.rubrics(context.exercise.id)
    scale = context.mark().scale if names else 1
    return {name: rubrics[question_check_id(name)].total * scale for name in names}


def _with_headings_from(level: int, html: Markup) -> Markup:
    """Number the headings on from a level, whichever their author chose, so that the page's outline has no gap."""
    outer: list[str] = []

    def renumbered(heading: re.Match[str]) -> str:
        outer[:] = [each for each in outer if each < heading["level"]]
        tag = f"h{min(6, level + len(outer))}"
        outer.append(heading["level"])
        return f"<{tag}>{heading['text']}</{tag}>"

    return Markup(_HEADING.sub(renumbered, str(html)))


def _browser_key(context: ExerciseContext) -> str:
    """The key under which the browser keeps unsaved edits, so that only their author can read them."""
    place = f"{context.terms.person.pk}/{context.terms.name}/{context.exercise.id}"
    return base64.b64encode(salted_hmac("unsaved edits", place, algorithm="sha256").digest()).decode()
