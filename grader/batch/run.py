"""One run of `grade`, from the plan to the committed files and the summary in the terminal."""

import sys

import msgspec

from grader.api import Grader
from grader.batch.last_run import LAST_RUN_FILE, LastRun
from grader.batch.output_folder import OutputFolder
from grader.batch.plan import Plan, Request
from grader.batch.publishing import Publisher
from grader.batch.result_cache import ResultCache
from grader.batch.results import Batch
from grader.marks import has_fault, overrides_of
from grader.output.terminal.class_view import class_summary, printable, progress
from grader.record import Record
from grader.submissions.names import listing

MOST_MOVES = 30  # the class report lists them all


def grade_class(
    request: Request, memory: LastRun, folder: OutputFolder, result_cache: ResultCache, grader: Grader
) -> int:
    """Return the exit code: 0 whatever the marks, and 3 if a fault of ours holds any."""
    plan = Plan(request, memory, folder.private, _say)
    batch = Batch(plan.submissions, plan.digests, result_cache)
    batch.submit(grader)
    publisher = Publisher(plan, folder)
    records = _grade(plan, batch, publisher)
    grader.close(wait=False)  # the workers end while the class report is written
    remembered, moved = plan.conclude(records)
    kept_ids = listing(each.id for each in plan.kept)
    kept = [f"Kept from the last run, with the work as it was then: {kept_ids}."] if kept_ids else []
    publisher.classroom(records, remembered.moved + kept)
    if remembered != memory:
        folder.save(folder.private / LAST_RUN_FILE, msgspec.json.encode(remembered))
    folder.commit()
    result_cache.close_keeping(batch.keys)

    if memory.submissions or batch.reused:
        _say(f"Reused the results of {batch.reused:,} of {len(records):,} students.")
    if memory.submissions:
        _say_moves(moved)
    for sentence in kept + _remarks(plan, records, publisher, folder):
        _say(sentence)
    class_summary(records, request.out)
    return _exit_code(records)


def _grade(plan: Plan, batch: Batch, publisher: Publisher) -> list[Record]:
    if batch.tasks:
        publisher.pages  # noqa: B018 (loaded while the workers start)
    records = []
    with progress(len(plan.submissions) if batch.tasks else 0) as advance:
        for submission, results in batch.results():
            record = plan.record(submission, results)
            publisher.student(record)
            for exercise in record.exercises:
                exercise.figures = []  # the bulk of a record, and only the student's own pages show them
            records.append(record)
            advance()
    return sorted(records, key=lambda record: record.id)


def _say_moves(moved: list[str]) -> None:
    _say("Marks that moved:" if moved else "No mark moved.")
    for sentence in moved[:MOST_MOVES]:
        _say(f"  - {sentence}")
    if len(moved) > MOST_MOVES:
        _say(f"  and {len(moved) - MOST_MOVES:,} more, in the report")


def _remarks(plan: Plan, records: list[Record], publisher: Publisher, folder: OutputFolder) -> list[str]:
    overrides = [(record.id, each) for record in records for each in overrides_of(record).values()]
    stale = [student for student, each in overrides if each.work_changed and not each.unconfirmed]
    unconfirmed = [student for student, each in overrides if each.unconfirmed]
    held = [record.id for record in records if record.held]
    topics = {
        "Handed in nothing: {}.": plan.absent,
        "Not matched to the roster: {}.": list(plan.matching.flags) if plan.matching else [],
        "The work has changed since your override, which still counts: {}.": stale,
        "Held, because the checks give more or the maximum has changed since your override: {}. "
        "Delete or edit its row, or keep it with --confirm ID.": unconfirmed,
        "New work, but the old time of handing in: {}. Is the worksheet as new as the download?": plan.undated_changes,
        "Held, so the LMS keeps any earlier mark of {}.": held if publisher.uploads else [],
        "Hidden checks are open in the feedback of {}. A run without --reveal closes them.": sorted(plan.revealed),
        "Your edited copy was kept as {}. Marks and comments belong in --overrides.": folder.set_aside,
        "To upload: {}": [str(folder.path / name) for name in publisher.uploads],
    }
    return [sentence.format(listing(names)) for sentence, names in topics.items() if names] + publisher.advice


def _exit_code(records: list[Record]) -> int:
    faulted = [record.id for record in records if record.held and any(map(has_fault, record.exercises))]
    if faulted:
        message = f"eigengrade: a fault of the grader holds the marks of {listing(faulted)}. Grade again to retry them."
        print(printable(message), file=sys.stderr)
    return 3 if faulted else 0


def _say(sentence: str) -> None:
    print(printable(sentence), flush=True)
