"""How long student code may sleep or wait in one run of the checks, so that a sleeper does not cost every limit."""

import math

BRIEF_SECONDS = 0.1  # any call may wait this long, whatever the others have used
ALLOWANCE_SECONDS = 1.5  # for all the calls that wait longer
USED_UP = (
    f"slept or waited, without computing, for more than the {ALLOWANCE_SECONDS:g} s allowed in all. "
    "Look for time.sleep, or for a lock, queue or thread that it waits on"
)


class Waiting:
    """Counts what a run's children wait, call by call. A top-level statement is a call too.

    A child announces each `time.sleep`, which so counts exactly, on a busy machine too. That is only its word, and
    there are other ways to wait, so a call is charged what was seen from outside if that is more.
    """

    def __init__(self, allowance: float = math.inf) -> None:
        self.has_waited = False
        self._left = allowance
        self._announced = self._seen = 0.0

    def begin_call(self) -> None:
        """Charge the last call, and begin to count the next."""
        if (waited := max(self._announced, self._seen)) > BRIEF_SECONDS:
            self._left -= waited
        self._announced = self._seen = 0.0

    def announce(self, seconds: float) -> bool:
        """Say whether a sleep fits in what is left. One that doesn't is not slept, and so is not counted."""
        if fits := self._fits(self._announced + seconds):
            self._announced += seconds
            self.has_waited = True
        return fits

    def see(self, seconds: float) -> bool:
        """Count time for which a child was seen to wait, and say whether it may go on."""
        self._seen += seconds
        self.has_waited = True
        return self._fits(self._seen)

    def _fits(self, seconds: float) -> bool:
        return seconds <= max(BRIEF_SECONDS, self._left)
