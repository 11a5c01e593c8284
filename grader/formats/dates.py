"""Read times of handing in, as learning platforms write them. A time that is in doubt is None, never a guess."""

import re
from datetime import UTC, datetime

from grader.text import squash

# The first three letters, in English, Italian and Romanian.
_MONTH_NAMES = (
    "jan gen ian, feb, mar, apr, may mag mai, jun giu iun, jul lug iul, aug ago, sep set, oct ott, nov noi, dec dic"
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES.split(","), 1) for name in names.split()}
_DATES = (
    r"\b(?P<day>\d\d?)[ -](?P<month>[^\W\d]+)\.?,?[ -](?P<year>\d{4})",
    r"(?P<month>[^\W\d]+)\.? (?P<day>\d\d?),? (?P<year>\d{4})",
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    r"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
)
_CLOCK = r"(?<!\d)(\d\d?)[:.](\d\d)(?:[:.]\d\d)? ?(?:([ap])\.?m\b)?"


def worksheet_time(cell: str) -> datetime | None:
    """Read `Monday, 2 March 2026, 10:00 AM` or `luni, 2 martie 2026, 10:00`, as the wall clock showed it."""
    text = " ".join(cell[-100:].lower().split())
    date = next((found for pattern in _DATES if (found := re.search(pattern, text))), None)
    clock = re.search(_CLOCK, text[date.end() :]) if date else None
    if not date or not clock:
        return None
    month = int(date["month"]) if date["month"].isdecimal() else _MONTHS.get(squash(date["month"])[:3], 0)
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
    try:
        return datetime(int(date["year"]), month, int(date["day"]), hour, int(clock[2]))
    except ValueError:
        return None


def nbgrader_time(text: str) -> datetime | None:
    """Read nbgrader's `2026-03-02 10:00:00.123456 UTC`. Its zone may be a name such as Europe/Rome, or absent."""
    from zoneinfo import ZoneInfo

    if not (named := re.fullmatch(r"(.+\d) ([A-Za-z][\w/+-]+)", text := text.strip())):
        return yaml_time(text)
    try:
        time = datetime.fromisoformat(named[1])
        # A short name such as CET or PDT says too little: it may be summer time, or stand for several zones.
        zone = UTC if named[2] in ("UTC", "GMT") else ZoneInfo(named[2]) if "/" in named[2] else None
    except (KeyError, ValueError, OSError):
        return None
    return time if time.tzinfo else time.replace(tzinfo=zone) if zone else None


def yaml_time(text: str) -> datetime | None:
    """Read Gradescope's `2026-03-02 10:00:00.000000000 Z`. In YAML, a time without a zone is in UTC."""
    try:
        time = datetime.fromisoformat(re.sub(r" (?=Z|[-+])", "", text))
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
