"""Which files `grade` and `site export` write. Each is made only if what it shows has changed."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from grader.analysis.concerns import Concern
from grader.analysis.ranking import Board, boards_of
from grader.batch.output_folder import OutputFolder
from grader.course.model import Selection
from grader.digests import code_digest, digest, files_digest
from grader.files import files_under, shipped
from grader.output.export.grades import grades_csv
from grader.record import Record, to_json

if TYPE_CHECKING:
    from grader.output.html.pages import Pages


class Publisher:
    """Stages the pages and tables of a class's records in the output folder."""

    def __init__(self, selection: Selection, folder: OutputFolder) -> None:
        self._selection = selection
        self._folder = folder
        self._record_digests: dict[str, str] = {}  # by student
        templates = shipped("reports")
        shown = [selection.course, selection.assignment]
        self._layout_digest = digest([code_digest(), files_digest(templates, files_under(templates)), shown])

    @functools.cached_property
    def pages(self) -> "Pages":
        """The renderer of pages. It is slow to import, and a run that changes nothing needs none."""
        from grader.output.html.pages import Pages

        return Pages(self._selection)

    def stage_student(self, record: Record, *, reveal: bool = False, feedback: Record | None = None) -> None:
        """Stage a student's record, its page for the teacher, and their feedback, which may show a lesser record.

        The record then loses its figures and pictures. They are the bulk of it, and only these pages show them.
        """
        content = to_json(record)
        made_from = self._record_digests[record.id] = digest(content)
        self._folder.stage(f"results/{record.id}.json", made_from, lambda: content)
        self._folder.stage(
            f"results/{record.id}.html",
            f"{made_from} {self._layout_digest}",
            lambda: self.pages.student_page(record, teacher=True),
        )
        self._folder.stage(
            feedback_file(record.id),
            f"{digest(feedback) if feedback else made_from} {self._layout_digest} {'open' if reveal else 'closed'}",
            lambda: self.pages.student_page(feedback or record, teacher=False, reveal=reveal),
        )
        for exercise in record.exercises:
            exercise.figures, exercise.pictures = [], []

    def class_digest(self, records: Sequence[Record]) -> str:
        """Digest all that a file about these staged students can show."""
        return digest([self._layout_digest, [self._record_digests[record.id] for record in records]])

    def stage_class(
        self,
        records: Sequence[Record],
        absent: Sequence[str],
        moved: Sequence[str],
        concerns: Sequence[Concern],
        boards: Sequence[Board] | None = None,
    ) -> None:
        """Stage the files about the whole class, after every student's own. The `boards` default to the records'."""
        folder, class_digest = self._folder, self.class_digest(records)
        folder.stage_bytes("grades.csv", grades_csv(records, [exercise.id for exercise in self._selection.exercises]))
        shown = boards_of(records, self._selection.course.seed) if boards is None else boards
        if shown:
            folder.stage(
                "leaderboard.html", digest([self._layout_digest, shown]), lambda: self.pages.leaderboard(shown)
            )
        folder.stage(
            "index.html",
            digest([class_digest, absent, moved, [each.advice for each in concerns], bool(shown)]),
            lambda: self.pages.class_report(
                records, absent=absent, moved=moved, concerns=concerns, has_leaderboard=bool(shown)
            ),
        )


def feedback_file(student: str) -> str:
    """Where a student's own page is in the output folder."""
    return f"feedback/{student}.html"
