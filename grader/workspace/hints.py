"""Remember how many hints of each part a student has seen. The counts lie outside the workspace."""

import hashlib
import os
from pathlib import Path

from grader import cache
from grader.course.model import Exercise


def next_hints(exercise: Exercise, part: str) -> list[str]:
    """The hints of a part that were seen so far, and one more."""
    tally = _tally(exercise, part)
    tally.parent.mkdir(parents=True, exist_ok=True)
    with tally.open("ab") as marks:  # one byte for each time of asking
        marks.write(b".")
        return exercise.hints_by_part()[part][: marks.tell()]


def first_unfinished(exercise: Exercise) -> str:
    """The first part with a hint that has not been seen, or else the last. The exercise must have hints."""
    for part, hints in exercise.hints_by_part().items():
        if not (tally := _tally(exercise, part)).is_file() or tally.stat().st_size < len(hints):
            break
    return part


def _tally(exercise: Exercise, part: str) -> Path:
    home = Path(os.environ.get("EIGENGRADE_HOME") or cache.home())
    return home / "hints" / hashlib.sha256(bytes(exercise.folder.resolve() / part)).hexdigest()[:16]
