"""Read the cells that the teacher's overrides and markers' sheets have in common."""

from grader.course.model import Selection
from grader.errors import UserError
from grader.record import rounded
from grader.text import name_key, shorten


def read_score(score: str, comment: str, most: float, where: str) -> float:
    """Read a score of at most about `most`, and refuse one that could mean something else."""
    from grader.formats.table import is_signed, parse_number, two_readings

    value = parse_number(score)
    if value is None or is_signed(score):
        raise UserError(
            f"{where}: the score must be a number without a sign, such as 7.5, and not {shorten(score, 40)!r}. "
            "Write the new mark itself, not a change, a percentage or a formula."
        )
    if score.isdecimal() and comment.isdecimal():
        raise UserError(
            f"{where}: is {score},{comment} the score? Write {score}.{comment}, or put words in the comment."
        )
    if complaint := two_readings(score, most):
        raise UserError(f"{where}: {complaint}")
    return rounded(value)


def find_exercise(text: str, selection: Selection) -> str | None:
    """Return the id of the one exercise that a cell names by its id or title."""
    key = name_key(text)
    by_id = [each.id for each in selection.exercises if name_key(each.id) == key]
    found = by_id or [each.id for each in selection.exercises if name_key(each.title) == key]
    return found[0] if len(found) == 1 else None
