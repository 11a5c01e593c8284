"""The stated rule for choosing among files that could answer one exercise."""

from grader.intake.candidates import Candidate
from grader.intake.catalogue import Closeness
from grader.intake.labels import is_put_aside, seems_later
from grader.intake.names import listing
from grader.intake.scanning import reached, scan

_UPLOADED_LAST = "it was uploaded last"
_OLD = "the other is marked as old"
_LAST_COPY = "it is the last copy"
_ALPHABET = "its name comes last in the alphabet"


def ranked(rivals: list[Candidate]) -> list[Candidate]:
    """The best first. An upload replaces earlier ones of the same name, unless it has nothing filled in."""
    if len(rivals) == 1:
        return rivals
    latest: dict[str, int] = {}
    for each in rivals:
        if each.progress:
            latest[each.document.name.stem] = max(latest.get(each.document.name.stem, 0), each.document.upload)
    return sorted(rivals, key=lambda each: (not _is_replaced(each, latest), *_merits(each).values()), reverse=True)


def choice_note(chosen: Candidate, others: list[Candidate]) -> str:
    """Say which file was graded and why; nothing if the others are copies of it."""
    different = _different(chosen, others)
    if not different:
        return ""
    runner_up = different[0]
    reason = _UPLOADED_LAST if _replaces(chosen, runner_up) else _deciding(chosen, runner_up) or "it comes first"
    return f"{chosen.document.label} was graded, not {listing(each.document.label for each in different)}: {reason}."


def doubt(chosen: Candidate, others: list[Candidate]) -> str:
    """Why the mark is in doubt: no sound rule tells two files apart, or a part is only in a file that lost."""
    different = _different(chosen, others)
    filled_in = chosen.filled_in() if different else set()
    for other in different:
        if not (reason := _deciding(chosen, other)):
            return f"There are two different files named {chosen.document.label}, and nothing tells which is newer."
        if (names := other.filled_in() - filled_in) and not _replaces(chosen, other):
            return (
                f"The answer to {chosen.exercise} is split: {chosen.document.label} was graded, "
                f"but only {other.document.label} has {listing(sorted(names))}."
            )
        if _is_a_guess(chosen, other, reason) and _substance(chosen) != _substance(other):
            return (
                f"{chosen.document.label} and {other.document.label} answer {chosen.exercise} differently, "
                "and nothing tells which is meant."
            )
    return ""


def _deciding(chosen: Candidate, other: Candidate) -> str:
    """The first reason that tells two files apart, if any does."""
    theirs = _merits(other)
    return next((why for why, merit in _merits(chosen).items() if merit != theirs[why]), "")


def _is_a_guess(chosen: Candidate, other: Candidate, reason: str) -> bool:
    """Whether the names speak as much for the file that lost."""
    ours, theirs = chosen.source.file, other.source.file
    if reason == _OLD and other.closeness > chosen.closeness:  # `some_exercise_draft.py` beside `test.py`
        return not seems_later(ours, theirs, chosen.exercise)
    if reason == _LAST_COPY and other.document.name.stem != chosen.document.name.stem:
        return True
    return reason == _ALPHABET or seems_later(theirs, ours, chosen.exercise)


def _substance(candidate: Candidate) -> object:
    """What a notebook shares with its export: of code, the exercise's functions and those that they name."""
    if not candidate.functions:
        return candidate.source.text.split()
    defined = {each.name: each for each in scan(candidate.source.text).definitions}
    return {name: defined[name].essence for name in reached(candidate.functions, defined.values())}


def _different(chosen: Candidate, others: list[Candidate]) -> list[Candidate]:
    text = chosen.document.source.text.strip()
    return [each for each in others if each.document.source.text.strip() != text]


def _is_replaced(candidate: Candidate, latest: dict[str, int]) -> bool:
    return candidate.document.upload < latest.get(candidate.document.name.stem, 0)


def _replaces(later: Candidate, earlier: Candidate) -> bool:
    return later.document.name.stem == earlier.document.name.stem and later.document.upload > earlier.document.upload


def _merits(candidate: Candidate) -> dict[str, object]:
    """Each reason to prefer a file, in the order in which they decide. The higher value wins."""
    document = candidate.document
    is_exact = candidate.closeness == Closeness.EXACT and document.name.suffix == document.suffix
    return {
        "it has the most filled in": candidate.progress,
        _OLD: not is_put_aside(document.source.file, candidate.exercise),
        "it is named after the exercise": candidate.is_named,
        _UPLOADED_LAST: document.upload,
        "it lies in the fewest folders": -document.source.file.count("/"),
        "a file comes before a notebook's cell": not document.cell,
        "its name is the nearest to the exercise's": (is_exact, candidate.closeness),
        _LAST_COPY: document.name.copy,
        "it is the last such cell": document.cell,
        _ALPHABET: document.source.file,
    }
