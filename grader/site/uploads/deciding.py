"""What staff do with an uploaded class: add it, give it newer files, override a mark, and delete it."""

from django.db import transaction
from django.utils import timezone

from grader.batch.overrides import checks_mark
from grader.marks import WHOLE_MARK
from grader.record import Record
from grader.site.coursework import changes, typed
from grader.site.coursework.changes import UploadOverride
from grader.site.coursework.refusals import Conflict, NotFound, Refused
from grader.site.store.models import Person, StoredFile, Upload

ALL_EXERCISES = "*"  # in a form, where nothing would mean that none was chosen


def find(upload_id: int) -> Upload:
    """The upload that an address names."""
    if not (upload := Upload.objects.select_related("download", "roster", "author").filter(pk=upload_id).first()):
        raise NotFound("There is no such upload.")
    return upload


def replace_files(author: Person, upload: Upload, download: StoredFile | None, roster: StoredFile | None) -> None:
    """Put newer files in the place of an upload's own. Markers' marks and overrides stay."""
    if not (download or roster):
        raise Refused("Choose a newer download, a newer roster, or both.")
    replaced = [old for old, new in ((upload.download_id, download), (upload.roster_id, roster)) if new]
    upload.download, upload.roster = download or upload.download, roster or upload.roster
    upload.author, upload.time = author, timezone.now()
    with transaction.atomic():
        upload.save()
        StoredFile.objects.filter(pk__in=[each for each in replaced if each]).delete()


def delete(upload: Upload) -> None:
    """Drop an upload and its files. Markers' marks stay with their answers."""
    with transaction.atomic():
        files = [each for each in (upload.download_id, upload.roster_id) if each]
        upload.delete()
        StoredFile.objects.filter(pk__in=files).delete()


def overrides_of(upload: Upload) -> list[UploadOverride]:
    """The overrides in force, oldest first."""
    decided = map(changes.decision_of, changes.in_force(upload.assignment).filter(person=None))
    return [each for each in decided if isinstance(each, UploadOverride) and each.upload == upload.pk]


def override(
    author: Person, reason: str, upload: Upload, record: Record, exercise: str, score: str, comment: str
) -> None:
    """Set a student's mark in one exercise, or the whole. Setting a held override again confirms it."""
    worth = {ALL_EXERCISES: record.max_score} | {each.id: each.max_score for each in record.exercises}
    if exercise not in worth:
        raise Refused("Choose an exercise, or the whole assignment.")
    most, exercise = worth[exercise], WHOLE_MARK if exercise == ALL_EXERCISES else exercise
    earlier = (each for each in overrides_of(upload) if each.student == record.id)
    if any((each.exercise == WHOLE_MARK) != (exercise == WHOLE_MARK) for each in earlier):
        raise Conflict("A student's whole mark and a part of it can't both be set. Undo the other override first.")
    given = typed.mark_up_to(score, most)
    comment = typed.plain_text(comment, "The comment", typed.MOST_CHARACTERS)
    seen = checks_mark(record, exercise)
    decision = UploadOverride(upload.pk, record.id, record.name, exercise, given, seen.max_score, seen.score, comment)
    changes.decide(author, reason, upload.assignment, None, decision)
