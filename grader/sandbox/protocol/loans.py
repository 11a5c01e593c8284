"""Keeps a container that one side has read from the other's object in step with its original.

`obj.items.append(1)` changes a copy. So the side that holds the copy looks at it before its next message, and sends
it back if it has changed. Both sides know the container by the number of its loan.
"""

from typing import Any

import numpy as np

from grader.sandbox.protocol import mutations
from grader.sandbox.protocol.wire import MUTABLE

_MAX_WATCHED = 8  # of those that were only read; as a rule a change follows at once
_MAX_LASTING = 32
_MAX_LENT = 256
_EFFORT = 1 << 20  # the items that may be compared for one loan, so that a large one doesn't slow every later call
_MIN_LOOKS = 4


class _Watched:
    """A container, with a snapshot of it and of each one inside it."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.renew()

    def renew(self) -> None:
        parts, seen, size = [self.value], {id(self.value)}, 0
        for part in parts:  # grows as we go
            if isinstance(part, np.ndarray):
                size += part.size
                continue
            size += len(part)
            for item in part.values() if isinstance(part, dict) else part:
                if type(item) in MUTABLE and id(item) not in seen:
                    seen.add(id(item))
                    parts.append(item)
        self._snapshots = [(part, mutations.snapshot(part)) for part in parts]
        self.looks_left = max(_EFFORT // (size + 20 * len(parts)), _MIN_LOOKS)

    def has_changed(self) -> bool:
        self.looks_left -= 1
        return any(mutations.has_changed(part, before) for part, before in self._snapshots)


class Loans:
    """One side's loans: the originals that it has lent, and the copies that it watches."""

    def __init__(self) -> None:
        self._lent: dict[int, Any] = {}
        self._recent: dict[int, _Watched] = {}
        self._lasting: dict[int, _Watched] = {}

    def lend(self, number: int, value: Any) -> None:
        """Keep the original of a value that is being sent."""
        if is_container(value):
            _put(self._lent, number, value, _MAX_LENT)

    def borrow(self, number: int, value: Any) -> None:
        """Watch a copy that has come, until several others have."""
        if is_container(value):
            _put(self._recent, number, _Watched(value), _MAX_WATCHED)

    def share(self, number: int, value: Any) -> None:
        """Watch a value that both sides keep, and that either may change."""
        if is_container(value):
            _put(self._lasting, number, _Watched(value), _MAX_LASTING)

    def changes(self) -> list[tuple[int, Any]]:
        """The containers that have changed since they were last looked at, by number."""
        changed = []
        for loans in (self._recent, self._lasting):
            for number, loan in list(loans.items()):
                if loan.has_changed():
                    changed.append((number, loans.pop(number).value))
                elif loan.looks_left <= 0:
                    del loans[number]
        for number, value in changed:  # `patch.dict` changes it back much later
            self.share(number, value)
        return changed

    def refill(self, number: int, content: Any) -> None:
        """Make this side's container equal to the other's, if it is still known."""
        if loan := self._lasting.get(number):
            mutations.copy_back(loan.value, content)
            loan.renew()
        elif number in self._lent:
            mutations.copy_back(self._lent[number], content)

    def __bool__(self) -> bool:
        """Whether anything is watched."""
        return bool(self._recent or self._lasting)


def is_container(value: Any) -> bool:
    """Whether a value crosses as a copy that can be changed."""
    return type(value) in MUTABLE


def _put(loans: dict[int, Any], number: int, loan: Any, limit: int) -> None:
    loans[number] = loan
    if len(loans) > limit:
        del loans[next(iter(loans))]
