"""Take work from a request, and wait a little for what becomes of it. The API and the pages both go through here."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.course.package_files import MAX_MODULES
from grader.marking import is_question
from grader.output.advice import NextStep, next_step_in
from grader.record import ExerciseResult, redact
from grader.site.coursework import attempts, drafts
from grader.site.coursework.awaiting import Notice
from grader.site.coursework.intake import Files
from grader.site.coursework.joining import joined
from grader.site.coursework.refusals import NotFound, Refused
from grader.site.coursework.shown import Shown, late_answers
from grader.site.coursework.terms import Terms
from grader.site.grading.jobs import Job, Outcome
from grader.site.store.models import Attempt
from grader.site.web.reading_time import rationed
from grader.site.web.site import Request, own_terms
from grader.submissions.submission import Work

MOST_FILES = drafts.MOST_FILES + MAX_MODULES  # all that an editor can hold


class _Body(Struct):
    files: Annotated[dict[str, str], Meta(min_length=1, max_length=MOST_FILES)]
    choices: list[str] = []


@dataclass
class Sent:
    """The files of a request, and its answers to any question about which are meant."""

    files: Files
    choices: list[str] | None


@dataclass
class Progress:
    """How far a hand-in, Check or Run has come. It holds only what the student may see."""

    id: uuid.UUID
    outcome: Outcome | None  # none while it is queued; without what staff have added
    attempt: Attempt | None = None
    terms: Terms | None = None  # of that attempt
    notices: Sequence[Notice] = ()  # of a Check that has just been sent: what a hand-in of it would not get marked


def next_step_of(shown: Shown) -> NextStep | None:
    """What to do next. A question that an earlier attempt has answered needs nothing."""
    noticed = {notice.check_id for notice in shown.notices}
    checks = [each for each in shown.result.checks if not (is_question(each) and each.id in noticed)]
    return next_step_in(replace(shown.result, checks=checks))


def sent_files(request: Request) -> Sent:
    """Read a JSON body, or a form with `files`."""
    if request.content_type == "multipart/form-data":
        uploads = request.FILES.getlist("files")
        files = {str(upload.name): upload.read() for upload in uploads}
        if not files or len(files) < len(uploads):
            raise Refused("Send at least one file as `files`, and no two of one name.")
        return Sent(files, request.POST.getlist("choices"))
    try:
        body = msgspec.json.decode(request.body, type=_Body)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refused(f'Send JSON of the form {{"files": {{"name": "text"}}}}: {error}.') from None
    return Sent(body.files, body.choices)


def read_work(request: Request, terms: Terms, exercise_id: str, sent: Sent) -> Work:
    """Find the work on an exercise in the files that were sent, within the sender's ration of time."""
    with rationed(request.person):
        return request.site.intake.read(terms.exercise(exercise_id), request.person, sent.files, sent.choices)


def hand_in(request: Request, terms: Terms, exercise_id: str, sent: Sent) -> Progress:
    """Store work as an attempt, and have it graded."""
    work = joined(terms, exercise_id, read_work(request, terms, exercise_id, sent), sent.choices)
    if terms.is_late(request.time):  # the sweep may not have come to a draft that was in time
        drafts.collect_draft(request.site.intake, terms, exercise_id, request.time)
    return _of_attempt(request, terms, attempts.hand_in(terms, exercise_id, work, sent.files, request.time))


def check(request: Request, terms: Terms, exercise_id: str, sent: Sent) -> Progress:
    """Have the public checks run."""
    work = read_work(request, terms, exercise_id, sent)
    checked = _of_trial(request, request.site.queue.try_out("check", request.person, exercise_id, work))
    checked.notices = late_answers(terms, terms.exercise(exercise_id), work, request.time)
    return checked


def run(request: Request, terms: Terms, exercise_id: str, sent: Sent) -> Progress:
    """Have the Python file run as a script."""
    job = request.site.queue.try_out("run", request.person, terms.exercise(exercise_id).id, sent.files)
    return _of_trial(request, job)


def rerun(request: Request, terms: Terms, exercise_id: str, sent: Sent, check_id: str) -> Progress:
    """Have a failing case of a public check written as a script."""
    work = read_work(request, terms, exercise_id, sent)
    return _of_trial(request, request.site.queue.rerun(request.person, exercise_id, work, check_id))


def progress(request: Request, id: uuid.UUID) -> Progress:
    """Look again at the asker's own hand-in, Check or Run."""
    job = request.site.queue.find(id, request.person)
    if job and not job.attempt:
        return _of_trial(request, job)
    if not (attempt := Attempt.objects.filter(pk=id, person=request.person).first()):
        raise NotFound("You have no attempt with this id. A Check or Run is kept only briefly, so send it again.")
    return _of_attempt(request, own_terms(request, attempt.assignment), attempt)


def _of_attempt(request: Request, terms: Terms, attempt: Attempt) -> Progress:
    result = attempts.result_of(attempt)
    if attempt.is_queued:
        outcome = request.site.queue.outcome_soon(request.site.queue.grade(attempt))
        result = outcome if isinstance(outcome, ExerciseResult) else None
    return Progress(attempt.pk, result and attempts.shown_result(terms, result, request.time), attempt, terms)


def _of_trial(request: Request, job: Job) -> Progress:
    outcome = request.site.queue.outcome_soon(job)
    return Progress(job.id, redact(outcome) if isinstance(outcome, ExerciseResult) else outcome)
