"""Count what becomes of the inputs, and tell one fault from another."""

import re
import signal
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

MOST_SECONDS = 10  # of CPU, for one input


class TooSlow(BaseException):
    """Not an `Exception`, so that the product can't catch it."""


class Findings:
    """The outcomes of a run, and its faults. Each fault is printed when it first shows."""

    def __init__(self, wanted: int) -> None:
        self.wanted = wanted
        self.outcomes: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()
        self.slowest = 0.0

    def rounds(self) -> Iterator[int]:
        """Go on until enough inputs have an outcome."""
        while (done := self.outcomes.total()) < self.wanted:
            yield done

    def fault(self, kind: str, given: object) -> None:
        if kind not in self.faults:
            print(f"{kind}\n    {given!a:.1500}", flush=True)
        self.faults[kind] += 1

    def crash(self, trace: str, given: object) -> None:
        """Note a traceback, which is known by its exception and its last line of the product."""
        places = re.findall(r'File ".*/(grader/.*)", line (\d+)', trace) or [("", "")]
        errors = re.findall(r"^[\w.]+(?=:|$)", trace, re.MULTILINE) or [trace[:80]]
        self.fault(f"{errors[-1]} at {':'.join(places[-1])}", given)

    @contextmanager
    def watching(self, given: object) -> Iterator[None]:
        """Run one input in this process. An exception is a fault, and so is taking too long."""
        signal.signal(signal.SIGPROF, _stop)
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        start = time.process_time()
        try:
            yield
        except (Exception, TooSlow):
            self.outcomes["crashed"] += 1
            self.crash(traceback.format_exc(), given)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self.slowest = max(self.slowest, time.process_time() - start)

    def summary(self) -> str:
        outcomes = ", ".join(f"{count} {name}" for name, count in sorted(self.outcomes.items()))
        slowest = f", the slowest {self.slowest:.2f} s of CPU" * bool(self.slowest)
        return f"{self.outcomes.total()} inputs ({outcomes}){slowest}: {len(self.faults)} distinct faults"


def _stop(*_: object) -> None:
    raise TooSlow
