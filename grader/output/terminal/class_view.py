"""A class in the terminal: a progress bar while it is graded, and then its marks."""

import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from grader.analysis import statistics
from grader.marks import mark_text
from grader.record import Record

MOST_ROWS = 30  # a larger class is summed up, and only held marks are listed
MOST_MISTAKES = 3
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


def class_summary(records: Sequence[Record], out: Path) -> list[str]:
    """Return lines with the marks, what stands out, and where the report is."""
    listed = records if len(records) <= MOST_ROWS else [record for record in records if record.is_held]
    lines = _rows(listed[:MOST_ROWS])
    if len(listed) > MOST_ROWS:
        lines.append(f"  and {len(listed) - MOST_ROWS:,} more held marks")
    lines += ["", _totals(records)]
    for mistake in statistics.commonest_mistakes(records)[:MOST_MISTAKES]:
        if len(mistake.students) > 1 or len(records) == 1:
            lines.append(f"  {len(mistake.students):,} × {mistake.exercise}: {mistake.message}")
    if concerns := statistics.concerns(records):
        lines.append(f"{_counted(len(concerns), 'thing')} for you to look at, listed in the report.")
    lines.append(f"Report: {Path(out, 'index.html')}")
    return list(map(printable, lines))


def _rows(records: Sequence[Record]) -> list[str]:
    names = [printable(record.name or record.id)[:NAME_WIDTH] for record in records]
    width = max(map(_width, names), default=0)
    rows = []
    for name, record in zip(names, records, strict=True):
        score = f"{mark_text(record.score):>6} / {mark_text(record.max_score)}"
        mark = f"  held: {record.held}" if record.is_held else score
        rows.append(f"  {name}{' ' * (width - _width(name))} {mark}")
    return rows


def _width(text: str) -> int:
    """Count the columns that a text takes in a terminal."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text if not unicodedata.combining(c))


def _totals(records: Sequence[Record]) -> str:
    summary = statistics.summarise(records)
    text = f"Graded {_counted(len(records), 'student')}"
    if summary.marked > 1:
        text += f": mean {mark_text(summary.mean)}, median {mark_text(summary.median)}"
        text += f", out of {mark_text(summary.max_score)}"
    return f"{text}. {_counted(summary.held, 'mark')} held." if summary.held else f"{text}."


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
