"""What `grade` says about its run: notices while it plans, and what changed and needs doing when it ends."""

from collections.abc import Iterator
from typing import assert_never

from grader.course.model import Selection
from grader.output.export.sheet_names import MARKED_FILE, TAKE_BACK, WAITING_FILE
from grader.output.run_summary import (
    InferredSelection,
    Notice,
    RememberedFile,
    ReplacedResults,
    RunSummary,
    SkippedEntries,
    Surprise,
    UnclaimedExtensions,
    describe_kept,
    describe_students,
    describe_uploads,
)
from grader.output.terminal.class_view import class_summary, printable
from grader.submissions.submission import ORIGIN_FILE
from grader.text import counted, listing

MOST_MOVES = 30  # the class report lists them all
_SURPRISES: dict[Surprise, str] = {
    "answer changed": f"Not used, as the answer has changed since it was listed: {{}}. {WAITING_FILE} has the new one.",
    "total changed": f"Not used, as the rubric's total has changed since it was listed: {{}}. See {WAITING_FILE}.",
    "not listed": "Not used, as there is now no such answer to mark, or an override takes its place: {}.",
    "superseded": f"Not used again, as the mark was changed after this file gave it: {{}}. Edit it in {MARKED_FILE}.",
    "replaced": f"Another file's earlier score was replaced: {{}}. {MARKED_FILE} has the marks that count.",
    "cleared": f"The score is now blank, but the mark stands: {{}}. To take it back, write `{TAKE_BACK}` as the score.",
}


def notice_line(notice: Notice) -> str:
    """Put a notice into one line."""
    match notice:
        case SkippedEntries(names):
            text = f"Not read as students: {listing(names)}."
        case InferredSelection(selection, source):
            reason = "as in the last run" if source == "last run" else f"as the work's own {ORIGIN_FILE} says"
            text = f"Grading {_described(selection)}, {reason}."
        case ReplacedResults(out):
            text = f"Replacing the earlier results, and forgetting any roster and overrides, in {out}."
        case RememberedFile(option, path, is_gone):
            state = " is gone, so the copy from the last run is used" if is_gone else ", as in the last run"
            text = f"{option.capitalize()}: {path}{state}."
        case UnclaimedExtensions(students):
            text = f"These have an extension, but no submission fits: {listing(students)}."
        case _:
            assert_never(notice)
    return printable(text)


def summary_lines(run: RunSummary) -> list[str]:
    """Return all that is printed at the end of a run: what changed, what to do, and then the marks."""
    lines = [*_about_marks(run), *_changes(run), *_about_students(run), *_about_files(run)]
    return [*map(printable, lines), *class_summary(run.records, run.out, run.concerns)]


def fault_line(run: RunSummary) -> str:
    """Say whose marks are held by a fault of the grader."""
    return printable(f"a fault of the grader holds the marks of {listing(run.faulted)}. Grade again to retry them.")


def _about_marks(run: RunSummary) -> Iterator[str]:
    for path, count in run.marks_read.taken.items():
        yield f"Marks: {counted(count, 'new score')} in {path}."
    for surprise, rows in run.marks_read.surprises.items():
        yield _SURPRISES[surprise].format(listing(rows))
    if workbooks := run.marks_read.workbooks:
        yield f"Not read: {listing(workbooks)}. If it has new marks, save it as `CSV UTF-8` and give that as --marks."


def _changes(run: RunSummary) -> Iterator[str]:
    if run.is_regrade or run.reused:
        yield f"Reused the results of {run.reused:,} of {len(run.records):,} students."
    if run.is_regrade:
        yield "Marks that moved:" if run.moved else "No mark moved."
        for sentence in run.moved[:MOST_MOVES]:
            yield f"  - {sentence}"
        if len(run.moved) > MOST_MOVES:
            yield f"  and {len(run.moved) - MOST_MOVES:,} more, in the report"
    yield from describe_kept(run.kept)


def _about_students(run: RunSummary) -> Iterator[str]:
    yield from describe_students(run)
    if run.uploads and (held := [record.id for record in run.records if record.is_in_doubt]):
        yield f"Held, so the LMS keeps any earlier mark of {listing(held)}."
    if run.uploads and (waiting := [record.id for record in run.records if record.pending]):
        yield f"Not fully marked yet, so the upload has no mark for {listing(waiting)}."
    if run.revealed:
        yield f"Hidden checks are open in the feedback of {listing(run.revealed)}. A run without --reveal closes them."


def _about_files(run: RunSummary) -> Iterator[str]:
    sheets = [kept for name, kept in run.set_aside.items() if name in (WAITING_FILE, MARKED_FILE)]
    for kept in sheets:
        yield f"This run has not read your edits in {run.out / kept}. To have them count, give that file as --marks."
    if others := [kept for kept in run.set_aside.values() if kept not in sheets]:
        yield f"Your edited copy was kept as {listing(others)}. Marks and comments belong in --overrides."
    if run.uploads:
        yield f"To upload: {listing(str(run.out / name) for name in run.uploads)}"
    yield from describe_uploads(run)


def _described(selection: Selection) -> str:
    exercises = listing((each.id for each in selection.exercises), most=20)
    return f"the assignment {selection.assignment} ({exercises})" if selection.assignment else exercises
