"""Write an assignment's marks on the site as the folder that `grade` writes."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

import msgspec
from django.utils import timezone
from msgspec import Struct

from grader.analysis.concerns import concerns
from grader.analysis.ranking import Board
from grader.api import Grader
from grader.batch.changes import marks_of, moves
from grader.batch.last_run import LAST_RUN_FILE, LastRun, read_last_run
from grader.batch.output_folder import OutputFolder
from grader.batch.publishing import Publisher
from grader.course.loading import select
from grader.course.model import Course, Selection
from grader.errors import UserError
from grader.output.export.uploads import Uploads
from grader.record import Record
from grader.site.challenges.boards import class_board
from grader.site.challenges.contests import contests_of
from grader.site.coursework.drafts import collect_drafts
from grader.site.coursework.intake import Intake
from grader.site.coursework.marks import AssignmentMark, class_marks
from grader.site.coursework.terms import ClassTerms
from grader.site.coursework.total import total_of
from grader.site.coursework.unlisted import Ids
from grader.site.grading.blank_results import store_blank_results
from grader.site.grading.outdated import result_digests
from grader.site.records import Records
from grader.site.store import copies, database
from grader.site.store.models import BlankResult, Identity
from grader.site.worksheets import filled_in, students_by_id


class Exported(Struct):
    """What an export holds. Students are given by id unless a comment says otherwise."""

    records: list[Record] = []  # by id, without their figures
    absent: list[str] = []  # by name: handed in nothing, and so have no mark
    withheld: list[str] = []  # whose feedback shows only the public checks
    queued: list[str] = []  # who has a hand-in that is not graded yet
    outdated: list[str] = []  # whose mark comes from checks that have changed since
    moved: list[str] = []  # a sentence for each mark that differs from the last export to this folder
    set_aside: list[str] = []  # files that the teacher had edited, under their new names
    uploads: list[str] = []  # files that are ready for the LMS, in the order in which it needs them
    upload_advice: list[str] = []


def export(course: Course, assignment: str, out: Path, roster: Path | None = None) -> Exported:
    """Write the marks as they are at one moment, also into any LMS's `roster`. The site need not be running."""
    selection = select(course, assignment=assignment)
    site = Identity.objects.get().site
    with OutputFolder(out) as folder:
        before = read_last_run(folder.private)
        if before != LastRun() and (before.site, before.assignment) != (site, assignment):
            raise UserError(f"{out} holds other marks than this site's for {assignment}. Choose another --out.")
        if roster and folder.owns(roster):
            raise UserError(f"{roster} is written anew by each export. Give the file that the LMS gave you.")
        _catch_up(selection)
        publisher = Publisher(selection, folder)
        with database.snapshot():
            copies.require_in_force(course.root)
            now, people = timezone.now(), students_by_id()
            class_of = dict(zip(people, class_marks(ClassTerms(course, assignment), people.values()), strict=True))
            exported, boards = _stage_students(selection, publisher, class_of, now), _boards(selection, class_of, now)
            uploads = filled_in(roster, selection, exported.records) if roster else Uploads()
        for name, content in uploads.files.items():
            folder.stage_bytes(name, content)
        exported.uploads, exported.upload_advice = list(uploads.files), uploads.advice
        marks = marks_of(exported.records, {exercise.id: {} for exercise in selection.exercises})
        exported.moved = moves(before.marks, marks)
        moved = before.moved if marks == before.marks else exported.moved
        publisher.stage_class(exported.records, exported.absent, moved, concerns(exported.records, "site"), boards)
        this_run = LastRun(course.key, assignment=assignment, marks=marks, moved=moved, site=site)
        folder.save(folder.private / LAST_RUN_FILE, msgspec.json.encode(this_run))
        folder.commit()
        exported.set_aside = list(folder.set_aside.values())
    return exported


def _catch_up(selection: Selection) -> None:
    """Do what a running site would have done by now, and without which a mark would be too low or unknown."""
    collect_drafts(selection.course, Intake(selection.course), timezone.now())
    known = set(BlankResult.objects.exclude(exercise_digest="").values_list("exercise", flat=True))
    if missing := [exercise.id for exercise in selection.exercises if exercise.id not in known]:
        with Grader(selection.course, jobs=1, sandbox="if possible") as grader:  # no student's code runs
            store_blank_results(grader, dict.fromkeys(missing, ""))  # without a digest, so `serve` makes its own


def _boards(selection: Selection, marks: Mapping[str, AssignmentMark], now: datetime) -> list[Board]:
    """The leaderboards that have anyone on them, as students see them on the site."""
    contests = contests_of(selection.course, result_digests(selection.course))
    own = [contests[ids] for each in selection.exercises if (ids := Ids(selection.assignment, each.id)) in contests]
    totals = [total_of(mark) for mark in marks.values()] if own else []
    boards = (class_board(contest, totals, now, for_staff=False) for contest in own)
    return [each.board for each in boards if each.named]


def _stage_students(
    selection: Selection, publisher: Publisher, marks: Mapping[str, AssignmentMark], now: datetime
) -> Exported:
    exported, records = Exported(), Records(selection)
    for student, mark in marks.items():
        if mark.is_absent:
            exported.absent.append(mark.terms.person.name)
            continue
        record, feedback = records.whole(student, mark), records.lesser(student, mark, now)
        publisher.stage_student(record, feedback=feedback)
        exported.records.append(record)
        if mark.terms.withholds_hidden_results(now):
            exported.withheld.append(student)
        if any(attempt.is_queued for each in mark.exercises for attempt in each.attempts):
            exported.queued.append(student)
        if any(map(records.is_outdated, mark.exercises)):
            exported.outdated.append(student)
    return exported
