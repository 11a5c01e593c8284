"""Keep what is in each student's editor, and hand it in for them when a deadline passes.

A save is never refused because another came first. The newer work becomes the draft, and the other is kept beside it.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated

from django.db import transaction
from django.db.models import QuerySet
from msgspec import Meta, Struct

from grader.course.model import Course, Exercise
from grader.site.coursework.attempts import attempts_of, hand_in
from grader.site.coursework.editor_files import Texts, blank_files, file_names, files_of_work
from grader.site.coursework.intake import Intake
from grader.site.coursework.people import lock
from grader.site.coursework.refusals import Refused, TooLarge, UnfitWork
from grader.site.coursework.terms import ClassTerms, Terms
from grader.site.store.models import Attempt, Draft, KeptDraft
from grader.site.store.packing import pack_files, unpack_texts, unpack_work
from grader.submissions.submission import Work

MOST_BYTES = 5_000_000
MOST_FILES = 100
MOST_KEPT = 50  # for each person and exercise

_Count = Annotated[int, Meta(ge=0, le=1_000_000_000)]


class Save(Struct):
    """What an open page sends to have its edits saved. It may arrive twice, or after a later one."""

    editor: Annotated[str, Meta(pattern=r"\A[\w-]{1,64}\Z")]  # names the page
    edits: _Count  # how many it has made in all
    version: _Count  # of the draft as it last saw it; 0 stands for none
    files: Texts  # those that it has changed since
    age: Annotated[int, Meta(ge=0, le=10**13)] = 0  # milliseconds since its last edit


@dataclass
class Saved:
    """The draft after a save or a replacement, and any version that had to make way."""

    draft: Draft
    kept: KeptDraft | None = None


def draft_of(intake: Intake, terms: Terms, exercise_id: str) -> Draft:
    """A person's draft of an exercise. Until they begin, it has version 0, and is not stored.

    It begins with the stubs, or with a package as they left it in another exercise.
    """
    exercise = terms.exercise(exercise_id)
    blank = blank_files(intake, exercise, terms.person)
    owner = {"person": terms.person, "assignment": terms.name, "exercise": exercise_id}
    draft = Draft.objects.filter(**owner).first() or Draft(**owner, files=pack_files(_so_far(terms, exercise)))
    draft.files = pack_files(blank | unpack_texts(draft.files))  # the exercise may have gained a file
    return draft


def _so_far(terms: Terms, exercise: Exercise) -> Texts:
    """The Python files of a person's latest draft of an exercise's package, in any assignment."""
    if not exercise.package:
        return {}
    sharing = [each.id for each in terms.course.sharing_a_package_with(exercise)]
    latest = Draft.objects.filter(person=terms.person, exercise__in=sharing).order_by("-saved", "-pk").first()
    return _python(unpack_texts(latest.files)) if latest else {}


def _python(files: Texts) -> Texts:
    return {name: text for name, text in files.items() if name.endswith(".py")}


def kept_drafts(terms: Terms, exercise_id: str) -> QuerySet[KeptDraft]:
    """The versions that were replaced, newest first."""
    return KeptDraft.objects.filter(person=terms.person, assignment=terms.name, exercise=exercise_id).order_by("-pk")


def save_draft(intake: Intake, terms: Terms, exercise_id: str, save: Save, now: datetime) -> Saved:
    """Store a page's edits."""
    names = file_names(terms.exercise(exercise_id))
    if not all(name in names or name.endswith(".py") for name in save.files):
        raise Refused("A draft holds only the exercise's files, and Python modules of your own.")
    with transaction.atomic():
        lock(terms.person)
        draft = draft_of(intake, terms, exercise_id)
        is_own = draft.editor == save.editor
        if is_own and save.edits <= draft.edits:
            return Saved(draft)
        before = unpack_texts(draft.files)
        after = _within_limits(before | save.files, len(intake.package_files(terms.exercise(exercise_id))))
        if after == before:
            Draft.objects.filter(pk=draft.pk, editor=save.editor).update(edits=save.edits)
            return Saved(draft)
        kept = None
        if draft.version and draft.version != save.version and not is_own:
            if (edited := now - timedelta(milliseconds=save.age)) < draft.saved:
                return Saved(draft, _keep(terms, exercise_id, after, edited))
            kept = _keep(terms, exercise_id, before, draft.saved)
        _store(intake, terms, draft, after, now, save)
        return Saved(draft, kept)


def replace_draft(intake: Intake, terms: Terms, exercise_id: str, files: Texts, now: datetime, *, whole: bool) -> Saved:
    """Put files in the editor: in place of all that is there if `whole`, and else only of those with their names."""
    with transaction.atomic():
        lock(terms.person)
        draft = draft_of(intake, terms, exercise_id)
        blank, before = blank_files(intake, terms.exercise(exercise_id), terms.person), unpack_texts(draft.files)
        given = len(intake.package_files(terms.exercise(exercise_id)))
        after = _within_limits((blank if whole else before) | files, given)
        if after == before:
            return Saved(draft)
        kept = None
        loses_work = any(text not in (after.get(name), blank.get(name)) for name, text in before.items())
        if loses_work and not _is_an_attempt(terms, exercise_id, before, blank):
            kept = _keep(terms, exercise_id, before, draft.saved)
        _store(intake, terms, draft, after, now)
        return Saved(draft, kept)


def _is_an_attempt(terms: Terms, exercise_id: str, files: Texts, blank: Texts) -> bool:
    attempts = Attempt.objects.filter(person=terms.person, assignment=terms.name, exercise=exercise_id)
    stored = attempts.values_list("work", flat=True).iterator(chunk_size=10)
    return any(blank | files_of_work(terms.exercise(exercise_id), unpack_work(work)) == files for work in stored)


def _within_limits(files: Texts, given: int) -> Texts:
    """The files, if they are not too many beyond those that a package is `given` with, and not too large."""
    if len(files) > (most := MOST_FILES + given) or len(pack_files(files)) > MOST_BYTES:
        raise TooLarge(f"The editor holds at most {most} files, and {MOST_BYTES // 1_000_000} MB in all.")
    return files


def _keep(terms: Terms, exercise_id: str, files: Texts, saved: datetime) -> KeptDraft:
    earlier, packed = kept_drafts(terms, exercise_id), pack_files(files)
    if same := earlier.filter(files=packed).first():
        return same
    earlier.filter(pk__in=list(earlier.values_list("pk", flat=True)[MOST_KEPT - 1 :])).delete()
    return KeptDraft.objects.create(
        person=terms.person, assignment=terms.name, exercise=exercise_id, saved=saved, files=packed
    )


def _store(intake: Intake, terms: Terms, draft: Draft, files: Texts, now: datetime, save: Save | None = None) -> None:
    """Store a draft. An assignment's exercises that share a package show the same files of it."""
    for sharing in terms.course.sharing_a_package_with(terms.exercise(draft.exercise)):
        if sharing.id in terms.assignment.points:
            other = draft_of(intake, terms, sharing.id)
            before = unpack_texts(other.files)
            after = {name: text for name, text in before.items() if not name.endswith(".py")} | _python(files)
            if after != before or not other.version:
                _store_one(intake, terms, other, after, now)
    _store_one(intake, terms, draft, files, now, save)


def _store_one(
    intake: Intake, terms: Terms, draft: Draft, files: Texts, now: datetime, save: Save | None = None
) -> None:
    if draft.version:
        _collect(intake, terms, draft, now)  # what was written in time must not be replaced first
    draft.editor, draft.edits = (save.editor, save.edits) if save else ("", 0)
    draft.files, draft.version, draft.saved, draft.is_collected = pack_files(files), draft.version + 1, now, False
    draft.save()


def collect_drafts(course: Course, intake: Intake, now: datetime) -> None:
    """Hand in the drafts whose deadline has passed. They join the queue as any attempt does."""
    for name in course.assignments:
        class_terms = ClassTerms(course, name)
        assignment = class_terms.assignment
        first = assignment.deadline() if assignment.due else assignment.closing(None)
        if not first or now < first:  # an extension only lengthens
            continue
        waiting = Draft.objects.filter(assignment=name, exercise__in=class_terms.assignment.points, is_collected=False)
        for seen in waiting.select_related("person").defer("files"):
            terms = class_terms.of(seen.person)
            if terms.passed_deadline(seen.saved, now):
                collect_draft(intake, terms, seen.exercise, now)


def collect_draft(intake: Intake, terms: Terms, exercise_id: str, now: datetime) -> None:
    """Hand in one person's draft, if its deadline has passed."""
    with transaction.atomic():
        lock(terms.person)
        if draft := Draft.objects.filter(person=terms.person, assignment=terms.name, exercise=exercise_id).first():
            _collect(intake, terms, draft, now)


def _acceptable_work(intake: Intake, terms: Terms, exercise_id: str, files: Texts) -> Work:
    """The work in a draft, less any answers under another name: nobody is there to mend that."""
    exercise = terms.exercise(exercise_id)
    try:
        return intake.read(exercise, terms.person, files, choices=None)
    except UnfitWork:
        others = {name: text for name, text in files.items() if name != f"{exercise_id}.yaml"}
        return intake.read(exercise, terms.person, others, choices=None)


def _collect(intake: Intake, terms: Terms, draft: Draft, now: datetime) -> None:
    """Hand a draft in as of when it was saved, if its deadline has passed and nothing newer was handed in by then."""
    if draft.is_collected or not (deadline := terms.passed_deadline(draft.saved, now)):
        return
    attempts: list[Attempt] = attempts_of(terms, draft.exercise)
    if not any(draft.saved <= attempt.received <= deadline for attempt in attempts):
        files = unpack_texts(draft.files)
        with suppress(Refused):  # it is the stub, or no attempt is left
            work = _acceptable_work(intake, terms, draft.exercise, files)
            hand_in(terms, draft.exercise, work, files, draft.saved, is_automatic=True)
    Draft.objects.filter(pk=draft.pk).update(is_collected=True)
