"""The calls that wait for a pool's workers, and which of them a free worker takes."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from itertools import islice
from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    from grader.judge.engine import Judge

_LOOK_AHEAD = 200  # calls; no further, so that students are finished in about the order in which they came


class Pending(Struct, eq=False):
    """One call that has no result yet."""

    function: Callable[["Judge", Any], Any]
    item: Any
    future: Future[Any]
    exercise: str = ""
    deaths: int = 0


class Backlog(deque[Pending]):
    """A queue from which each worker takes the exercises that it knows, then those that none knows, then any.

    A worker's first call on an exercise imports its libraries and runs its reference. In a small class that is most of
    the work.
    """

    def __init__(self) -> None:
        super().__init__()
        self._known: defaultdict[Hashable, set[str]] = defaultdict(set)  # by worker

    def take(self, worker: Hashable, size: int) -> list[Pending]:
        """Remove and return up to `size` calls for a worker."""
        near = list(islice(self, _LOOK_AHEAD))
        own, taken = self._known[worker], set().union(*self._known.values())
        first = min(near, key=lambda call: (not call.deaths, call.exercise not in own, call.exercise in taken))
        own.add(first.exercise)
        # A call that has seen a death goes alone, so that the next one is blamed on it and no other.
        calls = [first] if first.deaths else [call for call in near if call.exercise in own][:size]
        for call in calls:
            self.remove(call)
        return calls
