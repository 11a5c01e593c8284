"""The notice that work was late: how it is written, and how it is found again in an LMS's comment.

A notice that was uploaded comes back from Moodle as plain text, perhaps to another output folder, and has to be
withdrawn if the penalty is lifted. So `_FORMAT` is a released format, and both directions are made from it.
"""

import re
from datetime import datetime

_FORMAT = "Handed in {handed_in}, {delay} after the due date of {due}."
_TIME_FORMAT = "%Y-%m-%d %H:%M %Z"
_TIME_PATTERN = r"[-\d]+ [:\d]+ [-+\w]+"
_FIELD_PATTERNS = {"handed_in": _TIME_PATTERN, "delay": r"[^<.]+", "due": _TIME_PATTERN}

LATE_NOTICE = re.compile(re.sub(r"\\{(\w+)\\}", lambda field: _FIELD_PATTERNS[field[1]], re.escape(_FORMAT)))


def late_notice(handed_in: datetime, due: datetime, minutes_late: int) -> str:
    """Say when the work came, and how long after it was due."""
    parts = {"day": minutes_late // 1440, "hour": minutes_late // 60 % 24, "minute": minutes_late % 60}
    delay = " ".join(f"{count} {unit}" if count == 1 else f"{count} {unit}s" for unit, count in parts.items() if count)
    return _FORMAT.format(handed_in=f"{handed_in:{_TIME_FORMAT}}", delay=delay, due=f"{due:{_TIME_FORMAT}}")
