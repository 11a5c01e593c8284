"""Keeps the two copies of a list, dict, set, array or table in step, for as long as both sides hold it.

Under plain pytest there is one object, so `box.items is box.items`, and `box.get().append(1)` changes the box. Here
such a container crosses with a number, by which the other side finds the copy that it has. Before each message, a side
looks at the containers that it watches, and sends those that have changed.

That takes time, so only so many are watched, and a large one not for long. If one of the rest changes, the two copies
have diverged, and the checks are run again at a larger `scale`.
"""

import copy
import itertools
import math
from collections import deque
from collections.abc import Callable, Collection
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from grader.sandbox.protocol import mutations, tables, values
from grader.sandbox.protocol.unwatched import Unwatched, is_held, keep_only_held, size_of
from grader.sandbox.protocol.wire import MUTABLE, is_linkable

_MAX_NEW = 32  # that get a number in one message; those inside them are watched as their parts
_MAX_WATCHED = 48  # and as many lasting ones
_MAX_SIZE = 1 << 21  # of all the watched ones but the latest, since their snapshots take memory
_EFFORT = 1 << 20  # the items that may be compared for one container, so that it doesn't slow every later call
_COST_OF_SENDING = 20  # in looks
_MIN_LOOKS = 4
THOROUGH = 32  # the scale at which a container is also watched for as long as it is held
_SCALARS = {int, float, complex, str, bytes, bytearray, Fraction, Decimal}


class _Watched:
    """A container, with a snapshot of it and of each one inside it that has no number."""

    def __init__(self, value: Any, names: list[str], is_linked: Callable[[Any], bool], *, thorough: bool) -> None:
        self.value = value
        self.names = names  # of the operations in which it has crossed, the first first
        self._is_linked = is_linked
        self.renew()
        self.looks_left = math.inf if thorough else max(_EFFORT // self.size, _MIN_LOOKS)

    def renew(self) -> None:
        self.top = mutations.snapshot(self.value)
        self.size, seen, pending = 0, {id(self.value)}, [(self.value, self.top)]
        for part, snapshot in pending:  # grows as we go
            self.size += size_of(part)
            for item in snapshot if type(snapshot) is list else ():
                if type(item) in MUTABLE and id(item) not in seen and not self._is_linked(item):
                    seen.add(id(item))
                    pending.append((item, mutations.snapshot(item)))
        self._parts = pending[1:]

    def parts(self) -> dict[int, Any]:
        """The containers inside it that have no number, by id, the outer ones first."""
        return {id(part): part for part, _ in self._parts}

    def has_changed(self) -> bool:
        self.looks_left -= 1
        if mutations.has_changed(self.value, self.top):
            return True
        return any(itertools.starmap(mutations.has_changed, self._parts)) if self._parts else False

    def is_held(self) -> bool:
        """Whether anything but this object refers to the container."""
        return is_held(vars(self), "value")


class Links:
    """The containers that one side watches, by number. The judge's numbers are positive, and the child's negative."""

    def __init__(self, sign: int) -> None:
        self.new_number = itertools.count(sign, sign).__next__
        self.scale = 1  # by which the limits are multiplied
        self.were_used = False
        self._unwatched = Unwatched()
        self._has_diverged = False
        self._recent: dict[int, _Watched] = {}
        self._lasting: dict[int, _Watched] = {}
        self._numbers: dict[int, int] = {}  # by the container's id

    def __bool__(self) -> bool:
        """Whether anything is watched."""
        return bool(self._numbers)

    def have_diverged(self) -> bool:
        """Whether a container has changed on this side or the other, and its copy has not. Ask last."""
        self._unwatched.release_all()
        return self._has_diverged or self._unwatched.any_changed

    def number_of(self, value: Any) -> int:
        """The number of a container that both sides hold, or 0."""
        return (self._numbers.get(id(value)) or self._unwatched.number_of(value)) if self.were_used else 0

    def find(self, number: int) -> Any:
        """The container with this number, or None."""
        if not self.were_used:
            return None
        return watched.value if (watched := self._watched(number)) else self._unwatched.find(number)

    def names_of(self, number: int) -> list[str]:
        """The operations in which a container has crossed. None if it is no longer watched, or no longer held."""
        return watched.names if (watched := self._watched(number)) and watched.is_held() else []

    def watch(self, containers: dict[int, Any], name: Callable[[int], str] = str, *, lasting: bool = False) -> None:
        """Watch these from how they are now. `lasting` ones don't make way for those that merely crossed later."""
        ids = set(map(id, containers.values()))
        self.were_used |= bool(ids)
        for number, value in containers.items():
            known = self._watched(number)
            names = list(dict.fromkeys([*(known.names if known and known.value is value else ()), name(number)]))
            among = self._lasting if lasting or number in self._lasting else self._recent
            self.forget(number)
            self.forget(self.number_of(value))
            among[number] = _Watched(
                value, names, lambda part: id(part) in ids or id(part) in self._numbers, thorough=self.scale > 1
            )
            self._numbers[id(value)] = number
        for among in (self._recent, self._lasting):
            size = sum(each.size for each in list(among.values())[:-1])
            while len(among) > _MAX_WATCHED * self.scale or size > _MAX_SIZE * self.scale:
                oldest = next(iter(among))
                size -= among[oldest].size
                self._set_aside(oldest)

    def remember(self, unnumbered: dict[int, Any]) -> None:
        """Note how these containers are, given by id, unless they are watched as the parts of others."""
        for watched in [*self._recent.values(), *self._lasting.values()]:
            for key in watched.parts().keys() & unnumbered:
                del unnumbered[key]
        self.were_used = True
        self._unwatched.add(unnumbered.values())

    def forget(self, number: int) -> None:
        """Stop watching a container that one side no longer holds."""
        if watched := self._recent.pop(number, None) or self._lasting.pop(number, None):
            del self._numbers[id(watched.value)]
        elif self._unwatched:
            self._unwatched.release(id(self._unwatched.find(number)))

    def _set_aside(self, number: int) -> None:
        """Stop watching a container that both sides hold."""
        if watched := self._watched(number):
            self._has_diverged |= watched.has_changed()
            self.forget(number)
            self._unwatched.add([watched.value, *watched.parts().values()], number)

    def clear(self) -> None:
        """Stop watching any."""
        self._unwatched.release_all()
        self._recent, self._lasting, self._numbers = {}, {}, {}

    def changes(self, arguments: Collection[Any] = ()) -> list[tuple[int, Any]]:
        """The number and the content of each that has changed. A call's `arguments` are reported with its result."""
        for each in arguments:
            if watched := self._watched(self.number_of(each)):
                watched.top = mutations.snapshot(each)
        changed = []
        for number, watched in [*self._recent.items(), *self._lasting.items()]:
            if watched.has_changed():
                changed.append((number, copy.copy(watched.value)))
                watched.looks_left -= _COST_OF_SENDING
                watched.renew()
                if watched.looks_left < -_COST_OF_SENDING * _MIN_LOOKS:  # it changes at every look
                    self._set_aside(number)
            elif not watched.is_held():
                self.forget(number)
            elif watched.looks_left <= 0:
                self._set_aside(number)
        return changed

    def refill(self, number: int, content: Any) -> None:
        """Make this side's container equal to the other's, if it is still watched."""
        if watched := self._watched(number):
            replaced = watched.parts()
            mutations.copy_back(watched.value, content)
            watched.renew()
            keep_only_held(replaced)
            self._has_diverged |= bool(replaced)  # something still has the old row, say
        else:
            self.note_loss(number)

    def note_loss(self, number: int) -> None:
        """Learn that the other side's container has changed, and that this side's won't."""
        self._has_diverged |= self._unwatched.find(number) is not None
        self.forget(number)

    def _watched(self, number: int) -> _Watched | None:
        return self._recent.get(number) or self._lasting.get(number)


class Crossing:
    """The containers in one request and its answer, by number."""

    def __init__(self, links: Links) -> None:
        self.containers: dict[int, Any] = {}
        self.sent: set[int] = set()  # those that came from this side
        self._links = links
        self._numbers: dict[int, int] = {}  # by the container's id
        self._new = 0
        self._unnumbered: dict[int, Any] = {}  # those past the limit, by id
        self._lent: list[int] = []  # new arrays of numbers that are watched only until the answer

    def sending(self, value: Any) -> int:
        """The number under which to send a container, or 0 for none."""
        number = self._numbers.get(id(value)) or self._links.number_of(value)
        if not number and self._new < _MAX_NEW * self._links.scale:
            number, self._new = self._links.new_number(), self._new + 1
        if number:
            self.containers[number], self._numbers[id(value)] = value, number
            self.sent.add(number)
        else:
            self._unnumbered[id(value)] = value
        return number

    def received(self, number: int, value: Any) -> Any:
        """The container that has come: the one known by this number if it has that content, or else the new one."""
        if not is_linkable(value):
            return value
        if not number or len(self.containers) >= 2 * (_MAX_NEW + _MAX_WATCHED) * self._links.scale:
            self._unnumbered[id(value)] = value
            return value
        known = self.containers[number] if number in self.containers else self._links.find(number)
        if known is not None and is_alike(known, value):
            value = known
        else:
            self._numbers.pop(id(known), None)
            self.sent.discard(number)
        self.containers[number], self._numbers[id(value)] = value, number
        return value

    def watch_until_answered(self, name: Callable[[int], str]) -> None:
        """Watch the containers of a request, since the function that gets them may change them."""
        arrays = (number for number, each in self.containers.items() if _is_flat_array(each))
        self._lent = [number for number in arrays if self._links.find(number) is None]
        self._links.watch(self.containers, name)

    def watch_held(self, name: Callable[[int], str] = str, *, lasting: bool = False) -> list[int]:
        """Having answered, watch the containers to which anything here still refers. Return their numbers.

        A 0 among them stands for any that have none.
        """
        for number in self._lent:  # or being watched would count as being held
            self._links.forget(number)
        count = -1
        while count != (count := len(self._unnumbered)):  # either kind may be inside the other
            keep_only_held(self.containers)
            if not count:
                break
            keep_only_held(self._unnumbered)
        if self.containers:
            self._links.watch(self.containers, name, lasting=lasting)
        if not self._unnumbered:
            return list(self.containers)
        self._links.remember(self._unnumbered)
        return [*self.containers, 0]

    def watch_only(self, held: Collection[int], name: Callable[[int], str] = str, *, lasting: bool = False) -> None:
        """Having been answered, watch the containers that the other side holds."""
        if self._links.were_used:
            for number in self.containers.keys() - held:
                self._links.forget(number)
        if held:
            both = {number: each for number, each in self.containers.items() if number in held}
            self._links.watch(both, name, lasting=lasting)
            if 0 in held:
                self._links.remember(self._unnumbered)


def _is_flat_array(value: Any) -> bool:
    return type(value) is np.ndarray and not value.dtype.hasobject


def is_alike(known: Any, new: Any) -> bool:
    """Whether two values have the same content. It asks no object of the other side's."""
    kind = type(known)
    if known is new or kind is not type(new):
        return known is new
    if issubclass(kind, np.ndarray):
        if known.shape != new.shape or known.dtype != new.dtype:
            return False
        return is_alike(known.tolist(), new.tolist()) if known.dtype.hasobject else known.tobytes() == new.tobytes()
    if tables.is_table(known):
        return not mutations.has_changed(new, known)
    if issubclass(kind, dict):
        return is_alike(list(known.items()), list(new.items()))
    if issubclass(kind, list | tuple | deque):
        return len(known) == len(new) and all(map(is_alike, known, new))
    if issubclass(kind, set | frozenset):
        return len(known) == len(new) and set(map(_as_member, known)) == set(map(_as_member, new))
    return bool(_as_member(known) == _as_member(new))


def _as_member(value: Any) -> Any:
    """What tells a value from others: its text if it is data, or else which object it is."""
    if issubclass(type(value), tuple):
        return tuple(map(_as_member, value))
    kind = type(value)
    is_data = kind in _SCALARS or issubclass(kind, np.generic) or values.take_apart(value)
    return (kind, repr(value)) if is_data else id(value)
