"""Which files a run of `grade` writes. Each is made only if what it shows has changed."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from grader.analysis.ranking import has_leaderboard
from grader.batch.output_folder import OutputFolder
from grader.batch.plan import Plan
from grader.digests import code_digest, digest, files_digest
from grader.files import files_under, shipped
from grader.output.export.gradebook import gradebook_uploads
from grader.output.export.grades import grades_csv
from grader.output.export.uploads import Uploads
from grader.output.run_summary import describe_kept
from grader.record import Record, to_json

if TYPE_CHECKING:
    from grader.output.html.pages import Pages


class Publisher:
    """Stages a plan's files in the output folder."""

    def __init__(self, plan: Plan, folder: OutputFolder) -> None:
        self._plan = plan
        self._folder = folder
        self._record_digests: dict[str, str] = {}  # by student
        self.uploads: list[str] = []  # the files that are ready for the LMS, in the order in which it needs them
        self.upload_advice: list[str] = []  # what the teacher needs to know about them
        self.feedback_to_send: list[str] = []  # pages that Moodle can't take
        templates = shipped("reports")
        shown = [plan.selection.course, plan.selection.assignment]
        self._layout_digest = digest([code_digest(), files_digest(templates, files_under(templates)), shown])
        self._gradebook([])  # a gradebook that can't be filled in is refused before any grading

    @functools.cached_property
    def pages(self) -> "Pages":
        """The renderer of pages. It is slow to import, and a run that changes nothing needs none."""
        from grader.output.html.pages import Pages

        return Pages(self._plan.selection)

    def stage_student(self, record: Record) -> None:
        """Stage a student's record, its page for the teacher, and their feedback."""
        content = to_json(record)
        made_from = self._record_digests[record.id] = digest(content)
        reveal = record.id in self._plan.revealed
        self._folder.stage(f"results/{record.id}.json", made_from, lambda: content)
        self._folder.stage(
            f"results/{record.id}.html",
            f"{made_from} {self._layout_digest}",
            lambda: self.pages.student_page(record, teacher=True),
        )
        self._folder.stage(
            _feedback_file(record.id),
            f"{made_from} {self._layout_digest} {'open' if reveal else 'closed'}",
            lambda: self.pages.student_page(record, teacher=False, reveal=reveal),
        )

    def stage_class(self, records: Sequence[Record], moved: Sequence[str]) -> None:
        """Stage the files about the whole class, after every student's own."""
        plan, folder = self._plan, self._folder
        moved = [*moved, *describe_kept([each.id for each in plan.kept])]
        class_digest = digest([self._layout_digest, [self._record_digests[record.id] for record in records]])
        folder.stage_bytes("grades.csv", grades_csv(records, [exercise.id for exercise in plan.selection.exercises]))
        gradebook = self._gradebook(records)
        for name, content in gradebook.files.items():
            folder.stage_bytes(name, content)
        self.uploads += gradebook.files
        self.upload_advice += gradebook.advice
        self._stage_feedback_zip(records, class_digest)
        if has_leaderboard(records):
            folder.stage("leaderboard.html", class_digest, lambda: self.pages.leaderboard(records))
        folder.stage(
            "index.html",
            digest([class_digest, plan.absent, moved]),
            lambda: self.pages.class_report(records, absent=plan.absent, moved=moved),
        )

    def _gradebook(self, records: Sequence[Record]) -> Uploads:
        plan, course = self._plan, self._plan.selection.course
        if plan.roster is None or plan.matching is None:
            return Uploads()
        assignment = course.assignments.get(plan.selection.assignment)
        title = (assignment and assignment.title) or plan.selection.assignment or course.title
        others = [
            label
            for name, each in course.assignments.items()
            if assignment and each is not assignment
            for label in (name, each.title)
        ]
        return gradebook_uploads(plan.roster, plan.matching, records, title, others)

    def _stage_feedback_zip(self, records: Sequence[Record], class_digest: str) -> None:
        from_moodle = [each for each in self._plan.submissions if each.lms == "moodle"]
        folders = {each.id: each.lms_folder for each in from_moodle if each.lms_folder}
        self.feedback_to_send = [_feedback_file(each.id) for each in from_moodle if not each.lms_folder]
        if not folders:
            return
        from grader.output.export.moodle_feedback import FEEDBACK_ZIP, feedback_zip

        self._folder.stage(
            FEEDBACK_ZIP,
            digest([class_digest, sorted(self._plan.revealed), folders]),
            lambda: feedback_zip(folders, records, lambda student: self._folder.read(_feedback_file(student))),
        )
        self.uploads.append(FEEDBACK_ZIP)


def _feedback_file(student: str) -> str:
    return f"feedback/{student}.html"
