"""Read what staff type: names, reasons, numbers and dates."""

import re

from grader.formats.table import is_signed, parse_number, two_readings
from grader.marks import mark_text
from grader.record import rounded
from grader.site.coursework.refusals import Refused

MOST_CHARACTERS = 2000  # of a reason or a comment
MOST_IN_A_NAME = 200
MOST_POINTS = 1_000_000  # as in course.yaml

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_OTHER_CENTURY = re.compile(r"(?!20)\d{4}-")


def plain_text(text: str, label: str, most: int) -> str:
    """Text that any database and terminal can take."""
    text = text.replace("\r\n", "\n").strip()
    if len(text) > most:
        raise Refused(f"{label} is too long: the limit is {most:,} characters.")
    if _CONTROL.search(text):
        raise Refused(f"{label} holds a control character. Type it again.")
    return text


def one_line(text: str, label: str) -> str:
    """A name, an address or the like."""
    return " ".join(plain_text(text, label, MOST_IN_A_NAME).split())


def whole_number(text: str, label: str, least: int, most: int) -> int:
    """A count."""
    _require_one_reading(text, label, most)
    value = parse_number(text)
    if value is None or not value.is_integer() or not least <= value <= most:
        raise Refused(f"{label} must be a whole number from {least} to {most:,}.")
    return int(value)


def amount(text: str, label: str, most: float) -> float:
    """A number such as `7.5` or `7,5`. One with a sign is refused, since it may be meant as a change."""
    value = parse_number(text)
    if value is None or is_signed(text) or rounded(value) > rounded(most):
        raise Refused(f"{label} must be a number from 0 to {mark_text(most, exact=True)}, without a sign.")
    return rounded(value)


def mark_up_to(text: str, most: float) -> float:
    """A mark from 0 to `most`."""
    if (value := parse_number(text)) and value in (rounded(most), rounded(most, 2)) and not is_signed(text):
        return most  # as a page shows it: 0.33 of a third is full marks
    _require_one_reading(text, "The mark", most)
    return min(amount(text, "The mark", most), most)


def mark(text: str, most: float, *, extra_credit: bool) -> float:
    """A mark out of `most`. It may lie above that only as extra credit, since it is otherwise a slip of the finger."""
    if extra_credit:
        _require_one_reading(text, "The mark", 2 * most)
    try:
        return mark_up_to(text, most)
    except Refused as refused:
        if rounded(parse_number(text) or 0) <= rounded(most):
            raise
        if not extra_credit:
            raise Refused(f"{refused} To give more, choose extra credit.") from None
    return amount(text, "The mark", MOST_POINTS)


def date(text: str, label: str) -> str:
    """A date or a span, for `Assignment` to read. A slip in the year would make the whole class late, or nobody."""
    text = one_line(text, label)
    if _OTHER_CENTURY.match(text):
        raise Refused(f"{label} is not in this century. Check its year.")
    return re.sub(r"(?<=\d)T(?=\d)", " ", text)


def _require_one_reading(text: str, label: str, most: float) -> None:
    if complaint := two_readings(text, most):
        raise Refused(f"{label} is unclear: {complaint}")
