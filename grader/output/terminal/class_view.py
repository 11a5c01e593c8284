"""A class in the terminal: a progress bar while it is graded, and then its marks."""

import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from grader.analysis import statistics
from grader.analysis.concerns import Concern, concerns
from grader.marks import mark_text
from grader.record import Record
from grader.text import counted, listing

MOST_ROWS = 30  # a larger class is summed up, and only marks in doubt are listed
MOST_MISTAKES = 3
MOST_CONCERNS = 10
MOST_NAMES = 5
NAME_WIDTH = 32
REDRAW_SECONDS = 0.1


def printable(text: str) -> str:
    """Make a text one line in which nothing can move the cursor, change colours or reverse what follows."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\N{REPLACEMENT CHARACTER}" for c in text)


@contextmanager
def progress(total: int) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each of `total` steps. Draws only on a terminal."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # No thread redraws it and no stream is replaced, because workers may be forked while it shows.
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("", total=total)
    drawn = 0.0

    def advance() -> None:
        nonlocal drawn
        bar.advance(task)
        if time.monotonic() - drawn > REDRAW_SECONDS:
            drawn = time.monotonic()
            bar.refresh()

    with bar:
        yield advance


def class_summary(records: Sequence[Record], out: Path, needs_you: Sequence[Concern] | None = None) -> list[str]:
    """Return lines with the marks, what stands out, what to do and where the report is. The default is a site's."""
    listed = records if len(records) <= MOST_ROWS else [record for record in records if record.is_in_doubt]
    lines = _rows(listed[:MOST_ROWS])
    if len(listed) > MOST_ROWS:
        lines.append(f"  and {len(listed) - MOST_ROWS:,} more held marks")
    lines += ["", _totals(records)]
    for mistake in statistics.commonest_mistakes(records)[:MOST_MISTAKES]:
        if len(mistake.students) > 1 or len(records) == 1:
            lines.append(f"  {len(mistake.students):,} × {mistake.exercise}: {mistake.message}")
    lines += _needs_you(concerns(records, "site") if needs_you is None else needs_you)
    lines.append(f"Report: {Path(out, 'index.html')}")
    return list(map(printable, lines))


def _needs_you(found: Sequence[Concern]) -> Iterator[str]:
    if found:
        yield "Needs you:"
    for concern in found[:MOST_CONCERNS]:
        names = listing((student.id for student in concern.students), MOST_NAMES)
        yield f"  {concern.kind:<8}[{concern.where}] {concern.title.removesuffix('.')}: {names}."
        yield f"  {'':<8}{concern.advice}"
    if len(found) > MOST_CONCERNS:
        yield f"  and {len(found) - MOST_CONCERNS:,} more, in the report"


def _rows(records: Sequence[Record]) -> list[str]:
    names = [printable(record.name or record.id)[:NAME_WIDTH] for record in records]
    width = max(map(_width, names), default=0)
    rows = []
    for name, record in zip(names, records, strict=True):
        score = f"{mark_text(record.score):>6} / {mark_text(record.max_score)}"
        mark = f"  held: {record.held}" if record.is_in_doubt else f"{score} so far" if record.pending else score
        rows.append(f"  {name}{' ' * (width - _width(name))} {mark}")
    return rows


def _width(text: str) -> int:
    """Count the columns that a text takes in a terminal."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text if not unicodedata.combining(c))


def _totals(records: Sequence[Record]) -> str:
    summary = statistics.summarise(records)
    text = f"Graded {counted(len(records), 'student')}"
    if summary.marked > 1:
        text += f": mean {mark_text(summary.mean)}, median {mark_text(summary.median)}"
        text += f", out of {mark_text(summary.max_score)}"
    held = f" {counted(summary.held, 'mark')} held." if summary.held else ""
    pending = f" {counted(summary.pending, 'mark')} not final yet." if summary.pending else ""
    return f"{text}.{held}{pending}"
