"""The child's copies of a test's library objects, such as estimators. `host/copies.py` is the other side."""

import io
import pickle
from types import FunctionType
from typing import Any

from grader.sandbox.protocol.messages import Fate
from grader.sandbox.protocol.operations import JudgeObject
from grader.sandbox.protocol.unwatched import keep_only_held


class Copies:
    """Tells whether student code has changed a copy. Each comes with the objects inside it, by their place."""

    def __init__(self) -> None:
        self.fresh: list[int] = []  # those of which the judge has not been told
        self._parts: dict[int, dict[int, Any]] = {}
        self._before: dict[int, int | None] = {}

    def add(self, number: int, parts: dict[int, Any]) -> None:
        """Remember how a copy is as it arrives."""
        self._parts[number], self._before[number] = parts, _digest(parts)
        self.fresh.append(number)

    def part(self, number: int, place: int) -> Any:
        """A copy, or an object inside it."""
        return self._parts[number][place]

    def changed_parts(self, number: int) -> tuple[int, ...]:
        """The places of what the code holds of a copy, if that is no longer as it came."""
        return tuple(self._parts[number]) if _digest(self._parts[number]) != self._before[number] else ()

    def update(self, places: list[tuple[int, int]], attributes: dict[str, Any]) -> None:
        """Change the copies of an object as the test has changed that."""
        for number, place in places:
            if place in (parts := self._parts[number]):
                vars(parts[place]).clear()
                vars(parts[place]).update(attributes)
                self._before[number] = _digest(parts)

    def fates(self) -> dict[int, Fate]:
        """What has become of the fresh ones. One that the code has neither changed nor kept is forgotten."""
        fresh, self.fresh = self.fresh, []
        return {number: self._fate(number) for number in fresh}

    def _fate(self, number: int) -> Fate:
        if self.changed_parts(number):
            return Fate.CHANGED
        parts = self._parts[number]
        count = len(parts)
        keep_only_held(parts)
        if not parts:
            del self._parts[number], self._before[number]
            return Fate.DROPPED
        if len(parts) < count:
            self._before[number] = _digest(parts)
        return Fate.KEPT


class _Digester(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Put a function down as its id, which will do since nothing loads this pickle."""
        return (int, (id(value),)) if issubclass(type(value), FunctionType | JudgeObject) else NotImplemented


def _digest(parts: dict[int, Any]) -> int | None:
    buffer = io.BytesIO()
    try:
        _Digester(buffer).dump(parts)
    except Exception:  # it came as a pickle, so something has been put into it
        return None
    return hash(buffer.getvalue())
