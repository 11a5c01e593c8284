"""Which files a run of `grade` writes. Each is made only if what it shows has changed."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from grader.analysis.ranking import has_leaderboard
from grader.batch.output_folder import OutputFolder
from grader.batch.plan import Plan
from grader.course.loading import shipped
from grader.digests import code_digest, digest, files_digest
from grader.files import files_under
from grader.output.export.gradebook import Uploads, gradebook_uploads
from grader.output.export.grades import grades_csv
from grader.record import Record, to_json
from grader.submissions.names import listing

if TYPE_CHECKING:
    from grader.output.html.pages import Pages


class Publisher:
    """Stages a plan's files in the output folder."""

    def __init__(self, plan: Plan, folder: OutputFolder) -> None:
        self._plan = plan
        self._folder = folder
        self._made_from: dict[str, str] = {}  # by student
        self.uploads: list[str] = []  # the files that are ready for the LMS, in the order in which it needs them
        self.advice: list[str] = []  # what the teacher needs to know about them
        templates = shipped("reports")
        shown = [plan.selection.course, plan.selection.assignment]
        self._look = digest([code_digest(), files_digest(templates, files_under(templates)), shown])
        self._gradebook([])  # a gradebook that can't be filled in is refused before any grading

    @functools.cached_property
    def pages(self) -> "Pages":
        from grader.output.html.pages import Pages

        return Pages(self._plan.selection)

    def student(self, record: Record) -> None:
        content = to_json(record)
        made_from = self._made_from[record.id] = digest(content)
        reveal = record.id in self._plan.revealed
        self._folder.stage(f"results/{record.id}.json", made_from, lambda: content)
        self._folder.stage(
            f"results/{record.id}.html",
            f"{made_from} {self._look}",
            lambda: self.pages.student(record, teacher=True).encode(),
        )
        self._folder.stage(
            _feedback(record.id),
            f"{made_from} {self._look} {'open' if reveal else 'closed'}",
            lambda: self.pages.student(record, teacher=False, reveal=reveal).encode(),
        )

    def classroom(self, records: Sequence[Record], moved: Sequence[str]) -> None:
        """Stage the files about the whole class, after every student's own."""
        plan, folder = self._plan, self._folder
        everything = digest([self._look, [self._made_from[record.id] for record in records]])
        folder.stage_table("grades.csv", grades_csv(records, [exercise.id for exercise in plan.selection.exercises]))
        gradebook = self._gradebook(records)
        for name, content in gradebook.files.items():
            folder.stage_table(name, content)
        self.uploads += gradebook.files
        self.advice += gradebook.advice
        self._feedback_zip(records, everything)
        if has_leaderboard(records):
            folder.stage("leaderboard.html", everything, lambda: self.pages.leaderboard(records).encode())
        folder.stage(
            "index.html",
            digest([everything, plan.absent, moved]),
            lambda: self.pages.classroom(records, absent=plan.absent, moved=moved).encode(),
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

    def _feedback_zip(self, records: Sequence[Record], everything: str) -> None:
        from_moodle = [each for each in self._plan.submissions if each.lms == "moodle"]
        folders = {each.id: each.lms_folder for each in from_moodle if each.lms_folder}
        if groupless := [_feedback(each.id) for each in from_moodle if not each.lms_folder]:
            self.advice.append(f"Moodle takes no feedback file for the default group. Send it {listing(groupless)}.")
        if not folders:
            return
        from grader.output.export.moodle_feedback import FEEDBACK_ZIP, feedback_zip

        self._folder.stage(
            FEEDBACK_ZIP,
            digest([everything, sorted(self._plan.revealed), folders]),
            lambda: feedback_zip(folders, records, lambda student: self._folder.read(_feedback(student))),
        )
        self.uploads.append(FEEDBACK_ZIP)


def _feedback(student: str) -> str:
    return f"feedback/{student}.html"
