"""The stated rule for choosing among files that could answer one exercise."""

from grader.intake.candidates import Candidate
from grader.intake.names import listing

# In the order in which they decide.
_REASONS = (
    "it has the most filled in",
    "it is named after the exercise",
    "it was uploaded last",
    "it lies in the fewest folders",
    "a file comes before a notebook's cell",
    "its name is the nearest to the exercise's",
    "it is the last copy",
    "it is the last such cell",
    "its name comes last in the alphabet",
)


def ranked(rivals: list[Candidate]) -> list[Candidate]:
    """The best first. An upload replaces earlier ones of the same name, unless it has nothing filled in."""
    if len(rivals) == 1:
        return rivals
    latest: dict[str, int] = {}
    for each in rivals:
        if each.progress:
            latest[each.document.name.stem] = max(latest.get(each.document.name.stem, 0), each.document.upload)
    return sorted(
        rivals,
        key=lambda each: (not _is_replaced(each, latest), _rank(each)),
        reverse=True,
    )


def choice_note(chosen: Candidate, others: list[Candidate]) -> str:
    """Say which file was graded and why; nothing if the others are copies of it."""
    text = chosen.document.source.text.strip()
    different = [each for each in others if each.document.source.text.strip() != text]
    if not different:
        return ""
    runner_up = different[0]
    differences = (why for why, a, b in zip(_REASONS, _rank(chosen), _rank(runner_up), strict=True) if a != b)
    reason = _REASONS[2] if _replaces(chosen, runner_up) else next(differences, "it comes first in its archive")
    return f"{chosen.document.label} was graded, not {listing(each.document.label for each in different)}: {reason}."


def split_doubt(chosen: Candidate, others: list[Candidate]) -> str:
    """Why the mark is in doubt, if a function was written only in a file that lost."""
    for other in others:
        if (names := other.functions - chosen.functions) and not _replaces(chosen, other):
            return (
                f"The answer to {chosen.exercise} is split: {chosen.document.label} was graded, "
                f"but only {other.document.label} has {listing(sorted(names))}."
            )
    return ""


def _is_replaced(candidate: Candidate, latest: dict[str, int]) -> bool:
    return candidate.document.upload < latest.get(candidate.document.name.stem, 0)


def _replaces(later: Candidate, earlier: Candidate) -> bool:
    return later.document.name.stem == earlier.document.name.stem and later.document.upload > earlier.document.upload


def _rank(candidate: Candidate) -> tuple[int, bool, int, int, bool, int, int, int, str]:
    document = candidate.document
    return (
        candidate.progress,
        candidate.closeness >= 2,
        document.upload,
        -document.source.file.count("/"),
        not document.cell,
        candidate.closeness + (document.name.suffix == document.suffix) * (candidate.closeness == 3),
        document.name.copy,
        document.cell,
        document.source.file,
    )
