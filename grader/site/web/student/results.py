"""The exercise page's Runs, Checks and hand-ins, answered with the HTML that shows them."""

import base64
import uuid
from dataclasses import dataclass, field

from django.http import HttpResponse

from grader.course.loading import select
from grader.marks import rescaled
from grader.output.advice import failing_lines
from grader.output.hints import part_of
from grader.record import ExerciseResult, Source
from grader.script_run import CaseScript, ScriptRun
from grader.site.coursework.editor_files import blank_files
from grader.site.coursework.refusals import NotFound
from grader.site.coursework.shown import Shown, shown_attempt, shown_check
from grader.site.store.models import Attempt
from grader.site.web import sending
from grader.site.web.responses import json
from grader.site.web.student.context import ExerciseContext
from grader.submissions.submission import Work

Marks = dict[str, dict[int, str]]  # by file and line, what failed there


@dataclass
class Reply:
    """What the page is told of a Run, Check or hand-in. It has no `html` while it is queued."""

    id: uuid.UUID
    html: str | None = None
    marks: Marks = field(default_factory=dict)
    script: str = ""  # of a rerun


def run(context: ExerciseContext) -> HttpResponse:
    """Run the editor's Python file as a script."""
    return _answer(context, sending.run(context.request, context.terms, context.exercise.id, _sent(context)))


def check(context: ExerciseContext) -> HttpResponse:
    """Run the public checks."""
    return _answer(context, sending.check(context.request, context.terms, context.exercise.id, _sent(context)))


def rerun(context: ExerciseContext, check_id: str) -> HttpResponse:
    """Write a failing case of a public check as a script."""
    progress = sending.rerun(context.request, context.terms, context.exercise.id, _sent(context), check_id)
    return _answer(context, progress)


def hand_in(context: ExerciseContext) -> HttpResponse:
    """Store an attempt, and run all checks."""
    return _answer(context, sending.hand_in(context.request, context.terms, context.exercise.id, _sent(context)))


def personal(context: ExerciseContext) -> HttpResponse:
    """Check answers that hold only the person's name. A worker then words their inputs, by the course's own code."""
    request, name = context.request, f"{context.exercise.id}.yaml"
    if not (signed := blank_files(request.site.intake, context.exercise, request.person).get(name)):
        raise NotFound("This exercise has no personal inputs.")
    work = Work({".yaml": Source(name, signed)})
    return result(context, request.site.queue.try_out("check", request.person, context.exercise.id, work).id)


def result(context: ExerciseContext, id: uuid.UUID) -> HttpResponse:
    """Look again at a Run, a Check or an attempt."""
    progress = sending.progress(context.request, id)
    if (made := progress.attempt) and (made.assignment, made.exercise) != (context.terms.name, context.exercise.id):
        raise NotFound("You have no such attempt at this exercise.")
    return _answer(context, progress)


def _sent(context: ExerciseContext) -> sending.Sent:
    sent = sending.sent_files(context.request)
    if context.request.content_type != "multipart/form-data":
        sent.choices = None  # these are the editor's files, and no upload
    return sent


def _answer(context: ExerciseContext, progress: sending.Progress) -> HttpResponse:
    """`?part=` asks for only the proofs of a result, or only its personal inputs."""
    outcome, part = progress.outcome, context.request.GET.get("part")
    if outcome is None:
        return json(Reply(progress.id), 202)
    if isinstance(outcome, CaseScript):
        return json(Reply(progress.id, context.html("rerun", script=outcome), script=outcome.as_program()))
    if isinstance(outcome, ScriptRun):
        plots = [base64.b64encode(plot).decode() for plot in outcome.plots]
        marks = {place.file: {place.line: outcome.error} for place in outcome.traceback[-1:]}
        return json(Reply(progress.id, context.html("run", run=outcome, plots=plots), marks))
    marks = _marks(outcome)
    if part in ("proofs", "personal"):
        return json(Reply(progress.id, context.html(part, result=outcome), marks))
    html = _of_attempt(context, progress.attempt) if progress.attempt else _of_check(context, outcome)
    return json(Reply(progress.id, html, marks))


def _of_attempt(context: ExerciseContext, attempt: Attempt) -> str:
    mark = context.mark()
    shown = shown_attempt(context.terms, mark, attempt, context.request.time)
    values = {"attempt": attempt, "mark": mark, "following": context.following()}
    return _result_html(context, shown, **values)


def _of_check(context: ExerciseContext, result: ExerciseResult) -> str:
    terms = context.terms
    shown = shown_check(terms, context.exercise, result, context.request.time)
    selection = select(terms.course, assignment=terms.name)
    shown.result = rescaled(selection, shown.result)
    return _result_html(context, shown, attempt=None)


def _result_html(context: ExerciseContext, shown: Shown, **values: object) -> str:
    step = sending.next_step_of(shown)
    part = part_of(step.check, context.exercise) if step and step.check else None
    return context.html("result", shown=shown, step=step, part=part, **values)


def _marks(result: ExerciseResult) -> Marks:
    marks = {source.file: failing_lines(result, source.file) for source in result.sources}
    lines = [line for each in result.checks if each.proof for line in each.proof.lines]
    if refused := [line for line in lines if line.verdict not in ("ok", "incomplete")]:  # unfinished is not wrong
        marks[f"{result.id}.proof"] = {line.number: line.message or line.verdict for line in reversed(refused)}
    return marks
