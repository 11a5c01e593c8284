"""The exercise page's requests about its draft: save it, look at it again, and put other files in its place."""

import uuid
from dataclasses import dataclass
from functools import partial

from django.http import HttpResponse
from msgspec import Struct

from grader.site.coursework import drafts
from grader.site.coursework.awaiting import answering_attempts
from grader.site.coursework.editor_files import Texts, file_names, files_of_upload, files_of_work
from grader.site.coursework.joining import joined
from grader.site.coursework.refusals import NotFound, UnfitWork
from grader.site.coursework.shown import late_answers, shown_attempt
from grader.site.store.models import Attempt, Draft
from grader.site.store.packing import unpack_texts, unpack_work
from grader.site.web import sending
from grader.site.web.responses import json
from grader.site.web.student.context import ExerciseContext
from grader.site.web.student.standing import standing_of
from grader.submissions.submission import Work


@dataclass
class DraftState:
    """A draft, as the page is told of it."""

    version: int
    editor: str
    files: Texts | None  # none if the page has them
    standing: str  # HTML
    attempt: uuid.UUID | None  # as which it is handed in
    kept: int | None  # the id of a version that has just made way
    warning: str  # HTML, if an answer in it would not be marked


@dataclass
class Overview:
    """A draft, with the parts of the page that change when something is handed in or replaced."""

    draft: DraftState
    summary: str  # HTML
    history: str  # HTML
    attempts_left: int
    changes_in: float | None  # seconds until a result or a deadline may make it outdated


class _Earlier(Struct):
    """Names an earlier version. With neither field, that is the stubs."""

    attempt: uuid.UUID | None = None
    kept: int | None = None


def draft(context: ExerciseContext) -> HttpResponse:
    """Save edits, or say how things stand now."""
    request, intake = context.request, context.request.site.intake
    if request.method == "GET":
        current = drafts.draft_of(intake, context.terms, context.exercise.id)
        is_known = request.GET.get("version") == str(current.version)
        return json(overview(context, drafts.Saved(current), with_files=not is_known))
    save = context.body(drafts.Save)
    saved = drafts.save_draft(intake, context.terms, context.exercise.id, save, request.time)
    is_known = saved.draft.editor == save.editor and saved.draft.version == save.version + 1
    return json(_state(context, saved, with_files=not is_known))


def restore(context: ExerciseContext) -> HttpResponse:
    """Bring an attempt, a kept version or the stubs back into the editor."""
    earlier, terms, exercise_id = context.body(_Earlier), context.terms, context.exercise.id
    attempts = Attempt.objects.filter(person=terms.person, assignment=terms.name, exercise=exercise_id)
    files: Texts = {}
    if earlier.attempt and (attempt := attempts.filter(pk=earlier.attempt).first()):
        files = files_of_work(context.exercise, unpack_work(attempt.work))
    elif earlier.kept and (kept := drafts.kept_drafts(terms, exercise_id).filter(pk=earlier.kept).first()):
        files = unpack_texts(kept.files)
    elif earlier != _Earlier():
        raise NotFound("You have no such version of this exercise.")
    return _replace(context, files, whole=True)


def describe_upload(context: ExerciseContext) -> HttpResponse:
    """Say what some uploaded files hold for this exercise. Nothing is stored."""
    sent = sending.sent_files(context.request)
    work = joined(context.terms, context.exercise.id, _uploaded_work(context, sent), sent.choices)
    notices = late_answers(context.terms, context.exercise, work, context.request.time)
    return json({"html": context.html("upload", work=work, names=file_names(context.exercise), notices=notices)})


def open_upload(context: ExerciseContext) -> HttpResponse:
    """Put what some uploaded files hold into the editor."""
    work = _uploaded_work(context, sending.sent_files(context.request))
    return _replace(context, files_of_upload(context.exercise, work), whole=False)


def overview(context: ExerciseContext, saved: drafts.Saved, *, with_files: bool = True) -> Overview:
    """Describe a draft, and all that has been done at this exercise."""
    mark, kept = context.mark(), drafts.kept_drafts(context.terms, context.exercise.id).defer("files")
    terms, now = context.terms, context.request.time
    attempts = {"answering": answering_attempts(terms, mark), "shown_of": partial(shown_attempt, terms, mark, now=now)}
    return Overview(
        _state(context, saved, with_files=with_files),
        context.html("summary", mark=mark),
        context.html("history", mark=mark, kept=kept, **attempts),
        mark.attempts_left,
        0 if any(attempt.is_queued for attempt in mark.attempts) else _until_deadline(context, saved.draft),
    )


def _until_deadline(context: ExerciseContext, current: Draft) -> float | None:
    now = context.request.time
    deadline = context.terms.deadline_after(current.saved if current.version and not current.is_collected else now)
    return max(0, (deadline - now).total_seconds()) if deadline else None


def _state(context: ExerciseContext, saved: drafts.Saved, *, with_files: bool) -> DraftState:
    files = unpack_texts(saved.draft.files)
    standing = standing_of(context.request.site.intake, context.terms, context.exercise, files)
    now = context.request.time
    notices = [] if standing.attempt else late_answers(context.terms, context.exercise, standing.work, now)
    return DraftState(
        saved.draft.version,
        saved.draft.editor,
        files if with_files else None,
        context.html("standing", standing=standing),
        attempt=standing.attempt.pk if standing.attempt else None,
        kept=saved.kept.pk if saved.kept else None,
        warning=context.html("late_answers", notices=notices).strip() if notices else "",
    )


def _replace(context: ExerciseContext, files: Texts, *, whole: bool) -> HttpResponse:
    request = context.request
    saved = drafts.replace_draft(
        request.site.intake, context.terms, context.exercise.id, files, request.time, whole=whole
    )
    return json(overview(context, saved))


def _uploaded_work(context: ExerciseContext, sent: sending.Sent) -> Work:
    work = sending.read_work(context.request, context.terms, context.exercise.id, sent)
    if not work.files:
        raise UnfitWork(" ".join(["No answer to this exercise was found in what you chose.", *work.notes]))
    return work
