"""Containers that both sides hold but that are not kept in step, to tell afterwards whether that has mattered."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from grader.sandbox.protocol import mutations, tables

_MIN_SIZE_TO_PRUNE = 1 << 16


class Unwatched:
    """Remembers how containers were when they were last looked at."""

    def __init__(self) -> None:
        self.any_changed = False  # of those that have been released
        self._values: dict[int, Any] = {}  # by id
        self._before: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}  # of those that have one, by id
        self._ids: dict[int, int] = {}
        self._size, self._size_to_prune = 0, _MIN_SIZE_TO_PRUNE

    def __bool__(self) -> bool:
        """Whether there are any."""
        return bool(self._values)

    def add(self, values: Iterable[Any], number: int = 0) -> None:
        """Remember these. The first keeps this number, by which it is still known if it crosses again."""
        for value in values:
            self.release(id(value))
            self._values[id(value)], self._before[id(value)] = value, _summary(value)
            self._size += size_of(value)
            if number:
                self._numbers[id(value)], self._ids[number], number = number, id(value), 0
        if self._size > self._size_to_prune:
            for key in list(self._values):
                if not is_held(self._values, key):
                    self.release(key)
            self._size = sum(map(size_of, self._values.values()))
            self._size_to_prune = max(2 * self._size, _MIN_SIZE_TO_PRUNE)

    def number_of(self, value: Any) -> int:
        """The number that a container had, or 0."""
        return self._numbers.get(id(value), 0)

    def find(self, number: int) -> Any:
        """The container that had this number, or None."""
        return self._values.get(self._ids.get(number, 0))

    def release(self, key: int) -> None:
        """Take a last look at the container with this id, if it is here."""
        if key in self._values:
            self.any_changed |= _has_changed(self._values.pop(key), self._before.pop(key))
            self._ids.pop(self._numbers.pop(key, 0), None)

    def release_all(self) -> None:
        """Take a last look at each."""
        for key in list(self._values):
            self.release(key)


def size_of(container: Any) -> int:
    """What a look at a container costs, in items."""
    if tables.is_table(container):
        return 5000 + int(container.size)
    return 20 + int(container.size if isinstance(container, np.ndarray) else len(container))


def _summary(value: Any) -> Any:
    """A snapshot, or for an array its hash, which takes no memory."""
    return hash(mutations.snapshot(value)) if isinstance(value, np.ndarray) else mutations.snapshot(value)


def _has_changed(value: Any, before: Any) -> bool:
    return bool(_summary(value) != before) if isinstance(value, np.ndarray) else mutations.has_changed(value, before)


def _references(holder: dict[Any, Any], key: Any) -> int:
    return sys.getrefcount(holder[key])


_ONLY_BY_ITS_HOLDER = _references({0: []}, 0)


def is_held(holder: dict[Any, Any], key: Any) -> bool:
    """Whether anything but this entry refers to its value."""
    return sys.getrefcount(holder[key]) > _ONLY_BY_ITS_HOLDER


def keep_only_held(holder: dict[Any, Any]) -> None:
    """Delete the entries to whose values nothing outside refers."""
    while loose := [key for key in holder if not is_held(holder, key)]:
        for key in loose:
            del holder[key]  # which may let go of those inside it
