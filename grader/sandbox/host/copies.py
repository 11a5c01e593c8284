"""Lets a test see what student code did to its copy of a library's object, such as an estimator that it fitted.

The copy's state is never put into the test's object, whose methods would then act on it with the judge's rights.
Instead that object passes everything on to the copy, as a handle does. `guest/copies.py` is the other side.
"""

import contextlib
import functools
from collections.abc import Callable, Collection, Mapping
from typing import Any, Protocol

from msgspec import Struct

from grader.sandbox.protocol import mutations
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.messages import Fate
from grader.sandbox.protocol.operations import SPECIALS

_IMMUTABLE_TYPE = 1 << 8
_set_class = vars(object)["__class__"].__set__
Place = tuple[int, int]  # a copy's number, and where an object lies in its pickle


class Owner(Protocol):
    """What copies need of their `Remote`."""

    def may(self, permission: str) -> bool: ...
    def inquire(self, question: str, *args: Any) -> Any: ...
    def shows_changed_copies(self) -> bool: ...


class _Original(Struct):
    """An object of the test's, of which the child holds copies."""

    value: Any
    kind: type
    copies: "Copies"
    places: list[Place] = []
    handle: Any = None
    before: Any = None  # its attributes, when the test began to use it


_originals: dict[int, _Original] = {}  # by the id of the value


class Copies:
    """The test's library objects that one child has been given."""

    def __init__(self, owner: Owner) -> None:
        self.out_of_sight = ""  # the class of one that the code changed, and that can't pass on
        self.doubtful = ""  # the same, where the reference changed none of that class
        self._owner = owner
        self._count = 0
        self._sent: dict[int, dict[int, Any]] = {}  # the parts of each, until the child has told its fate
        self._unfollowed: dict[int, str] = {}  # the class of each that can't pass on, and that the child has kept
        self._changed: dict[int, Collection[int]] = {}  # the places of what the child holds of each
        self._unchanged: set[int] = set()  # known to be so, since student code last ran
        self.at_rest: list[_Original] = []  # these have their own class until student code runs again

    def send(self, value: Any, pickled: Mapping[int, Any]) -> tuple[int, tuple[int, ...]]:
        """Number a copy. `pickled` has all that is in its pickle, by place. Returns the places to look at, too."""
        self._count += 1
        parts = {at: each for at, each in pickled.items() if each is value or _can_pass_on(each)}
        self._sent[self._count] = parts
        if not _can_pass_on(value):
            self._unfollowed[self._count] = type(value).__name__
        return self._count, tuple(parts)

    def note(self, fates: Mapping[int, Fate]) -> None:
        """Learn, after student code has run, what has become of the latest copies. Raises Junk."""
        self._unchanged.clear()
        for number, fate in fates.items():
            if number not in self._sent:
                raise Junk
            parts = self._sent.pop(number)
            if fate is Fate.DROPPED:
                self._unfollowed.pop(number, None)
                continue
            if fate is Fate.CHANGED:
                self._changed[number] = tuple(parts)
            else:
                self._unchanged.add(number)
            if fate is Fate.CHANGED and number in self._unfollowed:
                self._note_unseen(self._unfollowed.pop(number))
            for at, each in parts.items():
                if id(each) in _originals or _can_pass_on(each):
                    original = _originals.setdefault(id(each), _Original(each, type(each), self))
                    original.places.append((number, at))
                    self.at_rest.append(original)
        while self.at_rest:
            original = self.at_rest.pop()
            _set_class(original.value, _passing_on(original.kind))

    def send_changes(self) -> None:
        """Have the child's copies take the attributes that the test has set since student code last ran."""
        for original in list(self.at_rest):
            attributes = getattr(original.value, "__dict__", {})
            if mutations.has_changed(attributes, original.before):
                original.before = mutations.snapshot(attributes)
                self._owner.inquire("update_copies", tuple(original.places), dict(attributes))

    def place_of(self, value: Any) -> Place | None:
        """Where the child has this object, if it has changed it."""
        original = _originals.get(id(value))
        return self._changed_place(original) if original and original.copies is self else None

    def handle_of(self, original: _Original) -> Any:
        """What answers for an object that a test uses: the handle of its changed copy, or None for itself."""
        if not (place := self._changed_place(original)) or not self._owner.shows_changed_copies():
            return None
        if original.handle is None:
            original.handle = self._owner.inquire("copied", *place)
        return original.handle

    @property
    def has_unfollowed(self) -> bool:
        """Whether the child has kept a copy whose original can't pass on."""
        return bool(self._unfollowed)

    def look_at_the_rest(self) -> None:
        """Ask about the kept copies whose originals can't pass on."""
        while self._unfollowed:
            number, name = self._unfollowed.popitem()
            if self._changed_parts(number):
                self._note_unseen(name)

    def forget(self) -> None:
        """Make the test's objects as they were, since the child has ended."""
        for key in [key for key, each in _originals.items() if each.copies is self]:
            original = _originals.pop(key)
            _set_class(original.value, original.kind)
        self._sent, self._unfollowed, self.at_rest = {}, {}, []

    def _changed_place(self, original: _Original) -> Place | None:
        if type(original.value) is original.kind:
            return None
        place = next(((number, at) for number, at in original.places if at in self._changed_parts(number)), None)
        if not place:
            _set_class(original.value, original.kind)
            original.before = mutations.snapshot(getattr(original.value, "__dict__", {}))
            self.at_rest.append(original)
        return place

    def _changed_parts(self, number: int) -> Collection[int]:
        if number not in self._changed and number not in self._unchanged:
            if type(places := self._owner.inquire("changed_parts", number)) is tuple and places:
                self._changed[number] = places
            else:
                self._unchanged.add(number)
        return self._changed.get(number, ())

    def _note_unseen(self, name: str) -> None:
        self.out_of_sight = name
        if not self._owner.may(f"change a copy of {name}"):
            self.doubtful = name


def _can_pass_on(value: Any) -> bool:
    """Whether an object can be given the class that passes everything on to its copy."""
    kind: Any = type(value)
    return _is_plain(kind)


@functools.lru_cache(maxsize=256)
def _is_plain(kind: Any) -> bool:
    """Whether a class is written in Python, and its objects are no more than their attributes."""
    if kind is object or any(base.__flags__ & _IMMUTABLE_TYPE for base in kind.__mro__[:-1]):
        return False
    with contextlib.suppress(Exception):  # it may allow no subclass
        return (
            kind.__reduce__ is object.__reduce__
            and kind.__reduce_ex__ is object.__reduce_ex__
            and bool(_passing_on(kind))
        )
    return False


@functools.lru_cache(maxsize=256)
def _passing_on(kind: type) -> type:
    """The subclass that an object has while the child may have changed a copy of it."""

    def method(name: str, on_handle: Callable[..., Any]) -> Callable[..., Any]:
        def passed_on(self: Any, /, *args: Any, **kwargs: Any) -> Any:
            if name == "__getattribute__" and args == ("__class__",):
                return kind
            original = _originals.get(id(self))
            if original is None or (handle := original.copies.handle_of(original)) is None:
                return getattr(kind, name)(self, *args, **kwargs)
            return on_handle(handle, *args, **kwargs)

        return passed_on

    def special(name: str) -> Callable[..., Any]:
        return method(name, lambda handle, /, *args, **kwargs: getattr(type(handle), name)(handle, *args, **kwargs))

    def own_repr(self: Any) -> str:
        """That of the object as the test left it, since a handle may not be asked for one."""
        passing_on = type(self)
        _set_class(self, kind)
        try:
            return repr(self)
        finally:
            _set_class(self, passing_on)

    defined = {name for base in kind.__mro__[:-1] for name, each in vars(base).items() if each is not None}
    space: dict[str, Any] = {name: special(name) for each in SPECIALS if (name := f"__{each}__") in defined}
    space["__getattribute__"] = method("__getattribute__", getattr)
    space |= {"__setattr__": method("__setattr__", setattr), "__delattr__": method("__delattr__", delattr)}
    space |= {"__repr__": own_repr, "__hash__": kind.__hash__, "__slots__": (), "__module__": kind.__module__}
    return type(kind)(kind.__name__, (kind,), space)
