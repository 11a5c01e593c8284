"""What `check` prints: the checks in detail, progress by level, and the next step."""

import textwrap
from collections.abc import Collection
from typing import get_args

from grader.course.model import Exercise, Level, Selection
from grader.marking import is_question
from grader.output.advice import STATUS_WORDS, is_settled, next_step, outcome
from grader.output.explanation import (
    SIGNS,
    can_be_rerun,
    findings,
    is_done,
    mistakes_of_no_check,
    named_place,
    out_of,
    progress_of,
    public_total,
    so_far,
)
from grader.output.terminal.console import Line, inert
from grader.record import Check, ExerciseResult, Record, figure_text, redact

BAR = 10
TITLE_LENGTH = 80


def check_view(
    record: Record, selection: Selection, command: str, focus: Collection[str] = (), *, has_site: bool = False
) -> list[Line]:
    """Return the lines that `check` prints for a record.

    Exercises in `focus` are shown in full. Without a focus, so is each that has something to tell.
    """
    record = redact(record)
    lines = [Line("")]
    for result in record.exercises:
        if result.id in focus or (not focus and _needs_attention(result)):
            lines += [
                *exercise_lines(result, "public points", passed_proofs=result.id in focus, command=command),
                Line(""),
            ]
    if record.notes:
        lines += [*(Line(f"Note: {note}", "yellow") for note in record.notes), Line("")]
    results = {result.id: result for result in record.exercises}
    if len(results) > 1 or not focus:
        lines += [*_progress(selection, results), Line("")]
    return [*lines, Line(public_total(record)), Line(_next_step(record, selection, command, has_site), "bold")]


def _needs_attention(result: ExerciseResult) -> bool:
    return bool(result.notes or result.personal or result.pending) or progress_of(result) in ("not yet", "unchecked")


def exercise_lines(result: ExerciseResult, unit: str, *, passed_proofs: bool = False, command: str = "") -> list[Line]:
    """Show one redacted result in full. `unit` says which points its score counts, and `command` how to run us."""
    score = so_far(result) if result.pending else f"{out_of(result.score, result.max_score)} {unit}"
    lines = [Line(f"{result.id}: {result.title} ({score})", "bold")]
    if result.personal:
        from grader.output.terminal.statement_view import markdown_as_text

        lines += [Line(textwrap.indent(markdown_as_text(result.personal), "  ")), Line("")]
    doubt = result.held if result.is_in_doubt else ""
    lines += [Line(f"  Note: {note}", "yellow") for note in filter(None, [*result.notes, doubt])]
    for check in result.checks:
        lines += _check(check, result)
        if command and can_be_rerun(check):
            lines.append(Line(f"      Rerun:      {command} rerun {result.id} {check.id}", "dim"))
        if passed_proofs and check.proof and check.status == "passed":
            lines += _indented(findings(check, result))
    if not result.checks:
        lines.append(Line("  All of its checks are hidden, so nothing has been checked."))
    if metric := result.metric:
        pars = "".join(f"; {name}: {figure_text(value)}" for name, value in metric.pars.items())
        better = "higher" if metric.higher_is_better else "lower"
        lines.append(Line(f"  {metric.name}: {figure_text(metric.value)} ({better} is better{pars})"))
    return lines + [
        Line(f"  Likely cause: {mistake.message}", "bold yellow") for mistake in mistakes_of_no_check(result)
    ]


def _check(check: Check, result: ExerciseResult) -> list[Line]:
    title = _title(check)
    if check.answer and (check.answer.mark or check.status == "pending"):
        state = outcome(check).word.lower()
        if not is_question(check):
            state += f", {out_of(check.score, check.max_score)} points"
        lines = findings(check, result)
        if check.status == "pending" and not is_question(check):
            lines.append(Line("If it stays as it is, a person will mark it. Mend it, and you needn't wait."))
        return [Line(f"  ? {title} ({state})", "" if is_settled(check) else "yellow"), *_indented(lines)]
    if check.status == "passed":
        return [Line(f"  ✓ {title}", "green")]
    if check.status in ("missing", "blocked"):
        is_first_with_message = next(each for each in result.checks if each.message == check.message) is check
        said = findings(check, result) if check.status == "missing" and check.place else [Line(check.message)]
        dimmed = [Line(each.text, each.style or "dim") for each in _indented(said)]
        return [Line(f"  ○ {title}", "dim"), *(dimmed if is_first_with_message else [])]
    share = f", {out_of(check.score, check.max_score)} points" if check.score else ""
    heading = Line(f"  ✗ {title} ({STATUS_WORDS[check.status].lower()}{share})", "red")
    return [heading, *_indented(findings(check, result))]


def _title(check: Check) -> str:
    """A check's title on one line. A question's is its prompt, which is Markdown and may be long."""
    if not is_question(check):
        return check.title
    from grader.output.terminal.statement_view import markdown_as_text

    return textwrap.shorten(markdown_as_text(check.title), TITLE_LENGTH, placeholder=" …")


def _indented(lines: list[Line]) -> list[Line]:
    return [Line(textwrap.indent(inert(line.text), "      "), line.style) for line in lines]


def _progress(selection: Selection, results: dict[str, ExerciseResult]) -> list[Line]:
    lines = []
    for level in get_args(Level):
        here = [results[exercise.id] for exercise in selection.exercises if exercise.level == level]
        if here:
            done = sum(progress_of(result) == "passes" for result in here)
            heading = f"{level:<11}{('█' * (BAR * done // len(here))).ljust(BAR, '░')} {done} of {len(here)}  "
            # No-break spaces keep each sign with its exercise.
            names = "  ".join(f"{SIGNS[progress_of(result)]}\xa0{result.id}" for result in here)
            text = textwrap.fill(names, 79, initial_indent=heading, subsequent_indent=" " * len(heading))
            lines.append(Line(text.replace("\xa0", " "), "green" if done == len(here) else ""))
    return lines


def _next_step(record: Record, selection: Selection, command: str, has_site: bool) -> str:
    results = {result.id: result for result in record.exercises}
    unfinished = [exercise for exercise in selection.exercises if not is_done(results[exercise.id])]
    if not unfinished:
        if len(results) < len(selection.course.exercises):
            return f"Next: `{command} check` shows what else there is to do."
        has_checks = not all(is_question(check) for each in record.exercises for check in each.checks)
        state = "every public check passes" if has_checks else "no check is public"
        state += ", and a person will mark what you wrote" if record.pending else ""
        way = "submit` hands your work in" if has_site else "pack` writes the zip to hand in"
        return f"Next: {state}. `{command} {way}."
    if not (step := next_step(record)):
        return f"Next: see to the note on {unfinished[0].id}."
    exercise, check = selection.course.exercises[step.exercise.id], step.check
    if not step.exercise.attempted:
        return f"Next: begin {_files(exercise)}. `{command} show {exercise.id}` prints the task."
    if not check:
        return f"Next: see to the likely cause in {exercise.id}."
    hint = f" Stuck? Try `{command} hint {exercise.id}`." if exercise.hints else ""
    if is_question(check) and exercise.notebook:
        return f'Next: in {_files(exercise)}, answer "{_title(check)}" in its cell.{hint}'
    if is_question(check):
        return f'Next: in {exercise.id}.md, answer "{_title(check)}" under its heading.{hint}'
    where = named_place(check.place) if check.place else exercise.id
    return f'Next: in {where}, work on "{check.title.rstrip(".")}".{hint}'


def _files(exercise: Exercise) -> str:
    return " and ".join(exercise.file_names()) or exercise.id
