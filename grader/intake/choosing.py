"""The stated rule for choosing among files that could answer one exercise."""

from grader.intake.candidates import Candidate
from grader.intake.catalogue import Closeness
from grader.intake.names import listing

_UPLOADED_LAST = "it was uploaded last"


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
    theirs = _merits(runner_up)
    differences = (why for why, merit in _merits(chosen).items() if merit != theirs[why])
    reason = _UPLOADED_LAST if _replaces(chosen, runner_up) else next(differences, "it comes first")
    return f"{chosen.document.label} was graded, not {listing(each.document.label for each in different)}: {reason}."


def doubt(chosen: Candidate, others: list[Candidate]) -> str:
    """Why the mark is in doubt: no rule tells two files apart, or a part was written only in a file that lost."""
    different = _different(chosen, others)
    filled_in = chosen.filled_in() if different else set()
    for other in different:
        if _merits(other) == _merits(chosen):
            return f"There are two different files named {chosen.document.label}, and nothing tells which is newer."
        if (names := other.filled_in() - filled_in) and not _replaces(chosen, other):
            return (
                f"The answer to {chosen.exercise} is split: {chosen.document.label} was graded, "
                f"but only {other.document.label} has {listing(sorted(names))}."
            )
    return ""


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
        "it is named after the exercise": candidate.is_named,
        _UPLOADED_LAST: document.upload,
        "it lies in the fewest folders": -document.source.file.count("/"),
        "a file comes before a notebook's cell": not document.cell,
        "its name is the nearest to the exercise's": (is_exact, candidate.closeness),
        "it is the last copy": document.name.copy,
        "it is the last such cell": document.cell,
        "its name comes last in the alphabet": document.source.file,
    }
