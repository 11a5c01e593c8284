"""Report a student's result to GitHub Actions: a job summary, and annotations on their lines."""

import html
import os
from collections.abc import Iterator

from grader.marks import mark_text
from grader.output.advice import STATUS_WORDS, is_settled, next_step
from grader.output.explanation import (
    SIGNS,
    all_notes,
    explain,
    next_in_words,
    out_of,
    progress_of,
    public_total,
    so_far,
)
from grader.output.terminal.console import inert
from grader.record import Check, ExerciseResult, Record, redact
from grader.text import fenced, shorten

MOST_ANNOTATIONS = 10  # GitHub shows no more errors for one step
ANNOTATION_LENGTH = 3000
DETAIL_LENGTH = 4000
SUMMARY_LENGTH = 100_000  # characters; GitHub takes 1 MiB for a summary and 125,000 characters for a release


def stop_commands() -> str:
    """Make the runner ignore workflow commands. Returns the line, which no student can guess, that ends this."""
    token = os.urandom(16).hex()
    print(f"::stop-commands::{token}", flush=True)
    return f"::{token}::"


def report(record: Record, resume: str) -> None:
    """Annotate the first checks that failed, and write the job's summary. `resume` comes from `stop_commands`."""
    failures = list(_failures(redact(record)))[:MOST_ANNOTATIONS]
    print(resume, *(_annotation(check, exercise) for exercise, check in failures), sep="\n", flush=True)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as file:
            file.write(summary(record))


def summary(record: Record) -> str:
    """Write the Markdown for the job's page."""
    record = redact(record)
    rows = ["| Exercise | State | Public points | Still hidden |", "|---|---|--:|--:|"]
    for exercise in record.exercises:
        state = f"{SIGNS[progress_of(exercise)]} {progress_of(exercise)}"
        points = out_of(exercise.score, exercise.max_score)
        if exercise.is_in_doubt:
            state, points = "no mark yet", ""
        elif exercise.pending:
            points = so_far(exercise)
        rows.append(f"| `{exercise.id}` | {state} | {points} | {mark_text(exercise.hidden_points)} |")
    parts = [f"### {'No mark yet' if record.is_in_doubt else public_total(record)}", "\n".join(rows)]
    if step := next_step(record):
        parts.append(_verbatim(next_in_words(step)))
    doubt = record.held if record.is_in_doubt else ""
    if notes := list(dict.fromkeys(filter(None, [doubt, *all_notes(record)]))):
        parts.append(_verbatim("\n".join(notes)))
    for exercise, check in _failures(record):
        if sum(map(len, parts)) > SUMMARY_LENGTH:
            parts.append("The log and the report have the other failures.")
            break
        heading = html.escape(f"{exercise.id}: {check.title} ({STATUS_WORDS[check.status]})")
        parts.append(f"<details><summary>{heading}</summary>\n\n{_verbatim(explain(check, exercise))}\n\n</details>")
    return "\n\n".join(parts) + "\n"


def _failures(record: Record) -> Iterator[tuple[ExerciseResult, Check]]:
    for exercise in record.exercises:
        if exercise.attempted:
            unsettled = (check for check in exercise.checks if not is_settled(check))
            yield from ((exercise, check) for check in unsettled if check.status != "blocked")


def _annotation(check: Check, exercise: ExerciseResult) -> str:
    properties = {"title": f"{exercise.id}: {check.title}"}
    if place := check.place:
        properties["file"] = place.file
        if place.cell is None:  # GitHub would count a notebook's lines in its JSON
            properties["line"] = str(place.line)
    listed = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    message = shorten(explain(check, exercise) or STATUS_WORDS[check.status], ANNOTATION_LENGTH)
    return f"::error {listed}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return inert(text).replace("%", "%25").replace("\n", "%0A")


def _verbatim(text: str) -> str:
    return fenced(shorten(inert(text), DETAIL_LENGTH), "text")
