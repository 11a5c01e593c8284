"""Write a student's result as Gradescope's `results.json`."""

import json
from typing import Any

from msgspec.structs import replace

from grader.marking import is_question
from grader.marks import mark_text
from grader.output.advice import next_step
from grader.output.explanation import all_notes, explain, next_in_words
from grader.output.terminal.console import inert
from grader.record import Check, ExerciseResult, Record, public_part, redact

# Gradescope's default for the top level renders HTML.
_PLAIN = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


def gradescope_results(record: Record, hidden_visibility: str) -> bytes:
    """Write the file. `hidden_visibility` says when students see hidden checks' outcomes, and so their total.

    Written questions are listed without points: on Gradescope, they are manually graded questions of their own.
    """
    record = redact(record)
    notes = all_notes(record)
    if record.is_in_doubt:
        return without_a_mark("\n".join(dict.fromkeys([record.held, *notes])))
    # This text is shown at once, so it must not tell of hidden checks that are shown only later.
    visible = record.exercises if hidden_visibility == "visible" else list(map(_public_checks, record.exercises))
    if step := next_step(replace(record, exercises=visible)):
        notes.insert(0, next_in_words(step))
    tests = [_test(check, each, hidden_visibility) for each in record.exercises for check in each.checks]
    results = {"score": record.score, "output": inert("\n".join(notes)), "tests": tests, **_PLAIN}
    if metrics := {f"{each.id}: {each.metric.name}": each.metric for each in record.exercises if each.metric}:
        results["leaderboard"] = [
            {"name": name, "value": metric.value, "order": "desc" if metric.higher_is_better else "asc"}
            for name, metric in metrics.items()
        ]
    return json.dumps(results, indent=1).encode()


def without_a_mark(reason: str) -> bytes:
    """Write results with no score, which Gradescope treats as a failure of the autograder and not as a mark."""
    return json.dumps({"output": inert(f"This submission has no mark yet. {reason}"), **_PLAIN}, indent=1).encode()


def _public_checks(exercise: ExerciseResult) -> ExerciseResult:
    """`public_part`, with the diagnoses that public checks show anyway."""
    public = public_part(exercise)
    shown = {check.id for check in public.checks}
    public.mistakes = [each for each in exercise.mistakes if not shown.isdisjoint(each.checks)]
    return public


def _test(check: Check, exercise: ExerciseResult, hidden_visibility: str) -> dict[str, Any]:
    if is_question(check):
        answer = f"\n\n{check.answer.text}" if check.answer else ""
        name = f"{exercise.id}: {check.title} (marked by a person, out of {mark_text(check.max_score)})"
        return {"name": inert(name), "output": inert(check.message + answer), "visibility": "visible"}
    return {
        "name": inert(f"{exercise.id}: {check.title}"),
        "score": check.score,
        "max_score": check.max_score,
        "status": "passed" if check.status == "passed" else "failed",
        "output": "" if check.status == "passed" else explain(check, exercise),
        "visibility": hidden_visibility if check.hidden else "visible",
    }
