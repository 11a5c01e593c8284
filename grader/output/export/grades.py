"""Write `grades.csv`: a row for each student and a column for each exercise. A held mark is blank."""

import csv
import io
from collections.abc import Sequence

from grader.marks import mark_text
from grader.output.export.spreadsheet import as_text
from grader.record import ExerciseResult, Record


def grades_csv(records: Sequence[Record], exercise_ids: Sequence[str]) -> bytes:
    """Write the table of a class's marks."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["id", "name", "score", "max_score", *exercise_ids])
    for record in records:
        identity = [as_text(record.id), as_text(record.name)]
        total = [_mark(record), mark_text(record.max_score, exact=True)]
        table.writerow([*identity, *total, *map(_mark, record.exercises)])
    return text.getvalue().encode()


def _mark(graded: Record | ExerciseResult) -> str:
    return "" if graded.is_held else mark_text(graded.score, exact=True)
