"""Write `grades.csv`: a row for each student and a column for each exercise. A held mark is blank."""

from collections.abc import Sequence

from grader.marks import mark_text
from grader.output.export.spreadsheet import csv_bytes
from grader.record import ExerciseResult, Record


def grades_csv(records: Sequence[Record], exercise_ids: Sequence[str]) -> bytes:
    """Write the table of a class's marks."""
    rows = [["id", "name", "score", "max_score", *exercise_ids]]
    for record in records:
        total = [_mark(record), mark_text(record.max_score, exact=True)]
        rows.append([record.id, record.name, *total, *map(_mark, record.exercises)])
    return csv_bytes(rows, "utf-8")


def _mark(graded: Record | ExerciseResult) -> str:
    return "" if graded.is_held else mark_text(graded.score, exact=True)
