"""How long student code may sleep or wait in one run of the checks, so that waiting for ever is soon over."""

import math

SLEEP_FACTOR = 2  # a case may sleep or wait for this many times its CPU limit
REAL_SLEEP_SECONDS = 1.0  # after so much of it in one run, `time.sleep` returns at once
BRIEF_SECONDS = 0.05  # any call may be blocked this long, whatever the others have used
BLOCKED_SECONDS = 1.0  # for all the calls of one run that are blocked for longer


class TimeLimitExceeded(Exception):
    """The child used up its time. The text completes "Your code …"."""


class WaitedTooLong(TimeLimitExceeded):
    """A limit of a `Waiting` was passed. The rest of the run won't wait long either."""


def slept_too_long(cpu_limit: float) -> str:
    """What code did that passed the limit on one case's sleep."""
    return f"slept or waited for more than {SLEEP_FACTOR * cpu_limit:g} s"


class Waiting:
    """Counts what a run's children sleep and wait, for code with this CPU limit. Without one it only watches.

    A child announces each `time.sleep`, which so counts exactly, on a busy machine too, and need not be slept through.
    Whatever else it is seen to wait, it is blocked: on a lock, say, or in a sleep of which it said nothing.
    """

    def __init__(self, cpu_limit: float = math.inf) -> None:
        self.has_waited = False
        self.real_sleep_left, self._blocked_left = (
            (REAL_SLEEP_SECONDS, BLOCKED_SECONDS) if cpu_limit < math.inf else (math.inf, math.inf)
        )
        self._cpu_limit = cpu_limit
        self._announced = 0.0  # in this case
        self._blocked = 0.0  # in this call: what was seen, less what was announced and really slept

    def begin_case(self) -> None:
        """Begin to count a case, or all the top-level code."""
        self._announced = 0.0
        self.begin_call()

    def begin_call(self) -> None:
        """Charge the last call or top-level statement, and begin to count the next."""
        if self._blocked > BRIEF_SECONDS:
            self._blocked_left -= self._blocked
        self._blocked = 0.0

    def announce(self, seconds: float) -> None:
        """Count a sleep that is about to begin. Raises WaitedTooLong if it would pass the limit."""
        self.has_waited = True
        self._announced += seconds
        if self._announced > SLEEP_FACTOR * self._cpu_limit:
            raise WaitedTooLong(slept_too_long(self._cpu_limit))
        really = min(seconds, self.real_sleep_left)
        self.real_sleep_left -= really
        self._blocked -= really

    def see(self, seconds: float) -> None:
        """Count time in which a child did not run, and did not want to. Raises WaitedTooLong."""
        self.has_waited = True
        self._blocked += seconds
        if self._blocked > max(BRIEF_SECONDS, self._blocked_left):
            raise WaitedTooLong(
                f"slept or waited, without computing, for more than the {BLOCKED_SECONDS:g} s allowed in all. "
                "Look for a lock, queue or thread that it waits on"
            )
