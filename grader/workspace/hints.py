"""Remember how many hints a student has seen."""

import hashlib
import os
from pathlib import Path

from grader import cache
from grader.course.model import Exercise


def next_hints(exercise: Exercise) -> list[str]:
    """The hints seen so far, and one more. The count is kept outside the workspace, so it is never handed in."""
    home = Path(os.environ.get("EIGENGRADE_HOME") or cache.home())
    tally = home / "hints" / hashlib.sha256(bytes(exercise.folder.resolve())).hexdigest()[:16]
    tally.parent.mkdir(parents=True, exist_ok=True)
    with tally.open("ab") as marks:  # one byte for each time of asking
        marks.write(b".")
        return [hint for hints in exercise.hints_by_part().values() for hint in hints][: marks.tell()]
