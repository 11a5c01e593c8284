"""Packs plain data into bytes, and unpacks it. Nothing that `Unpacker` builds can run the sender's code.

A value becomes a tree of msgpack scalars and `[tag, ...]` lists. The judge's lists, dicts, sets, arrays and data
frames are numbered as they are packed, so that a reply can point at them and say how they changed.
"""

import math
import re
import sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any

import msgspec
import numpy as np

from grader.sandbox.protocol import tables, values
from grader.sandbox.protocol.channel import MAX_MESSAGE, Junk
from grader.sandbox.protocol.messages import Packed

MAX_TREE = 8 << 20
MAX_BUFFERS = MAX_MESSAGE - MAX_TREE - (1 << 20)
MAX_ITEMS = 800_000
MAX_DEPTH = 60
MAX_DIGITS = 4000

(LIST, TUPLE, NAMED, DICT, SET, FROZEN, ARRAY, MATRIX, OBJECTS, SCALAR, INT, COMPLEX) = range(12)
(FRACTION, DECIMAL, SLICE, ELLIPSIS, DTYPE, TABLE, SHARED, VIEW, FOREIGN, COLLECTION, STANDARD, BYTES) = range(12, 24)
LINKED = 24

_NOT_NEW = (LINKED, SHARED, VIEW, FOREIGN)  # these could give the sender a number for something that it was not sent
_BUILT_IN: tuple[type, ...] = (list, tuple, dict, set, frozenset, int, float, complex, str)
_SIMPLE = (int, float, complex, str, bytearray, Fraction, Decimal, slice, np.dtype, type(...))
_BEHAVIOUR = {
    *("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__hash__", "__bool__"),
    *("__getattr__", "__missing__", "__getitem__", "__setitem__", "__call__"),
}
_MAKING = {"__new__", "__init__", "__init_subclass__", "__getnewargs__", "__reduce__", "__reduce_ex__"}
_AS_IS = frozenset({type(None), bool, float, str, bytes})
_COLLECTIONS = (Counter, OrderedDict, defaultdict, deque)
MUTABLE = frozenset({np.ndarray, np.matrix, list, dict, set, bytearray, *_COLLECTIONS})
_PLAIN_DTYPE = re.compile(r"[<>|][biufcSUmM]\d{1,6}(\[\w+\])?")
_encode = msgspec.msgpack.Encoder().encode


def is_linkable(value: Any) -> bool:
    """Whether a value is data that can change, and so can be kept in step."""
    return type(value) in MUTABLE or tables.is_table(value)


class Unsendable(Exception):
    """A value is past the limits. The text completes "Your result …"."""


TOO_BIG = f"is too large: the limit is {MAX_ITEMS:,} Python values, or {MAX_BUFFERS >> 20} MB of arrays"
TOO_DEEP = f"contains itself, or is nested more than {MAX_DEPTH} deep"
BAD_TEXT = "holds text that is not valid Unicode"
REFUSALS = (TOO_BIG, TOO_DEEP, BAD_TEXT)


class Packer:
    """Packs one message. `foreign` describes, as plain data, an object that is not."""

    def __init__(self, foreign: Callable[[Any], Any], shared: list[Any] | None = None, *, share: bool = False) -> None:
        self.shared = shared or []
        self._numbers = {id(each): number for number, each in enumerate(self.shared)}
        self.foreign = foreign
        self.keeps_subclasses = True  # those of built-in types stay behind as objects, if they behave in their own way
        self.keeps_specials = False  # and also if they only have a special method, such as `__str__` or `__add__`
        self.dropped_specials = False  # one of those was packed without it
        self.link: Callable[[Any], int | None] | None = None  # gives a mutable container its number in `links.py`
        self._share = share
        self._buffers: list[bytes] = []
        self._items = self._bytes = 0

    def finish(self, tree: Any) -> Packed:
        """Encode a tree from `pack`, together with the bytes of its arrays."""
        try:
            data = _encode(tree)
        except UnicodeEncodeError:
            raise Unsendable(BAD_TEXT) from None
        if len(data) > MAX_TREE and not self._share:
            raise Unsendable(TOO_BIG)
        return Packed(msgspec.Raw(data), self._buffers)

    def pack(self, value: Any, depth: int = 0) -> Any:
        """Turn a value into a tree. Raises Unsendable if it is past the limits."""
        kind = type(value)
        if kind in _AS_IS or (kind is int and -(1 << 63) <= value < 1 << 63):
            return value
        if kind is tuple and depth <= MAX_DEPTH:
            return [TUPLE, self._each(value, depth)]
        if id(value) in self._numbers:
            return [SHARED, self._numbers[id(value)]]
        if self._share and (kind in MUTABLE or tables.is_table(value) or _is_sent_as_its_base(kind)):
            self._numbers[id(value)] = len(self.shared)
            self.shared.append(value)
            return [SHARED, self._linked(value, depth)]
        if isinstance(value, np.ndarray) and value.base is not None and (view := self._view(value)):
            return view
        return self._linked(value, depth)

    def _linked(self, value: Any, depth: int) -> Any:
        if self.link and is_linkable(value) and (number := self.link(value)) is not None:
            tree = self.content(value, depth)
            return tree if tree[0] in _NOT_NEW else [LINKED, number, tree]
        return self.content(value, depth)

    def content(self, value: Any, depth: int = 0) -> Any:
        """Pack a value itself, even if it has a number."""
        if depth > MAX_DEPTH:
            raise Unsendable(TOO_DEEP)
        kind: Any = type(value)
        if issubclass(kind, np.ndarray):
            return self._array(value, depth)
        if kind is dict or kind is list:
            return self._container(value, depth)
        if issubclass(kind, np.generic) and value.dtype.kind in "biufcmM":
            return [SCALAR, value.dtype.str, value.tobytes()]
        if kind in _COLLECTIONS and (collection := self._collection(value, depth)):
            return collection
        may_stay = self.keeps_subclasses or hasattr(kind, "__array__")
        if may_stay and not self._share and (_is_more_than_its_data(kind) or _has_attributes(value)):
            return self._as_foreign(value, depth)
        if may_stay and not self._share and _added_specials(kind):
            if self.keeps_specials:
                return self._as_foreign(value, depth)
            self.dropped_specials = True
        is_tests_subclass = self._share and issubclass(kind, list | dict | set) and kind not in MUTABLE
        if is_tests_subclass and not _is_sent_as_its_base(kind):
            return self._as_foreign(value, depth)
        if issubclass(kind, list | tuple | dict | set | frozenset) and not (may_stay and _adds_methods(kind)):
            return self._container(value, depth)
        if tables.is_table(value):
            return [TABLE, self.pack(tables.take_apart(value), depth + 1)]
        if parts := values.take_apart(value):
            return [STANDARD, self._each(parts, depth)]
        simple = self._simple(value, depth) if issubclass(kind, _SIMPLE) else None  # a mock only claims its class
        return simple or self._as_foreign(value, depth)

    def _as_foreign(self, value: Any, depth: int) -> list[Any]:
        return [FOREIGN, self.pack(self.foreign(value), depth + 1)]

    def _collection(self, value: Any, depth: int) -> list[Any] | None:
        """Pack one of `collections`. None for a child's `defaultdict` with its own function, which is no data."""
        kind = type(value)
        setting = value.maxlen if kind is deque else getattr(value, "default_factory", None)
        if not self._share and not _is_plain_setting(setting):
            return None
        packed_setting = self.pack(setting, depth + 1)
        items = [LIST, self._each(value, depth)] if kind is deque else self._container(value, depth)
        return [COLLECTION, _COLLECTIONS.index(kind), packed_setting, items]

    def _each(self, items: Any, depth: int) -> list[Any]:
        self._items += len(items)
        if self._items > MAX_ITEMS and not self._share:
            raise Unsendable(TOO_BIG)
        return [self.pack(each, depth + 1) for each in items]

    def _container(self, value: Any, depth: int) -> list[Any]:
        if isinstance(value, dict):
            return [DICT, self._each(value.keys(), depth), self._each(value.values(), depth)]
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            kind = type(value)
            return [NAMED, kind.__name__, list(value._fields), self._each(value, depth), kind.__module__]
        tag = LIST if isinstance(value, list) else TUPLE if isinstance(value, tuple) else SET
        return [FROZEN if isinstance(value, frozenset) else tag, self._each(value, depth)]

    def _array(self, value: np.ndarray, depth: int) -> list[Any]:
        if self._share and (value.dtype.names or hasattr(value, "mask")):  # bare entries would lose those
            return self._as_foreign(value, depth)
        array = np.asarray(value)  # a subclass's own behaviour stays behind
        self._bytes += max(array.nbytes, array.size)
        if self._bytes > MAX_BUFFERS and not self._share:
            raise Unsendable(TOO_BIG)
        if array.dtype.kind not in "biufcSUmM":
            return [OBJECTS, array.shape, self._each(array.ravel().tolist(), depth)]
        by_columns = array.flags.fnc
        self._buffers.append(array.tobytes("F" if by_columns else "C"))
        tag = MATRIX if isinstance(value, np.matrix) else ARRAY
        return [tag, array.dtype.str, array.shape, by_columns, array.flags.writeable, len(self._buffers) - 1]

    def _view(self, value: np.ndarray) -> list[Any] | None:
        """Pack a view of an argument as a view, or a test that asks for a copy could not fail."""
        base: Any = value.base
        if self._share or type(value) is not np.ndarray or id(base) not in self._numbers or not value.size:
            return None
        if value.dtype != base.dtype or base.dtype == object or value.nbytes > MAX_BUFFERS:
            return None
        offset = value.__array_interface__["data"][0] - base.__array_interface__["data"][0]
        return [VIEW, self._numbers[id(base)], offset, value.shape, value.strides]

    def _simple(self, value: Any, depth: int) -> list[Any] | None:
        match value:
            case int():
                if int.bit_length(value) > 3 * MAX_DIGITS:
                    raise Unsendable(TOO_BIG)
                return [INT, int.__repr__(value)]
            case float():
                return [SCALAR, "", float.__float__(value)]
            case str():
                return [SCALAR, "", str.__str__(value)]
            case bytearray():
                return [BYTES, bytes(value)]
            case complex():
                return [COMPLEX, float(value.real), float(value.imag)]
            case Fraction():
                return [FRACTION, self._each([value.numerator, value.denominator], depth)]
            case Decimal():
                return [DECIMAL, Decimal.__str__(value)]
            case slice():
                return [SLICE, self._each([value.start, value.stop, value.step], depth)]
            case np.dtype() if _PLAIN_DTYPE.fullmatch(value.str):
                return [DTYPE, value.str]
        return [ELLIPSIS] if value is ... else None


@lru_cache(maxsize=256)
def _adds_methods(kind: type) -> bool:
    """Whether a container's class has methods of its own, as `class Stack(list)` has and a named tuple has not."""
    own = (base for base in kind.__mro__ if not _is_library_class(base) and base.__module__ != "typing")
    return any(name[0] != "_" and callable(each) for base in own for name, each in vars(base).items())


@lru_cache(maxsize=256)
def _is_more_than_its_data(kind: type) -> bool:
    """Whether a subclass of a built-in type is the student's enum, or behaves in a way of its own."""
    if issubclass(kind, Enum):
        return kind.__module__.partition(".")[0] not in sys.stdlib_module_names
    own = (vars(base) for base in kind.__mro__ if not _is_library_class(base))
    return issubclass(kind, _BUILT_IN) and any(
        name in _BEHAVIOUR or type(each) is property or (type(each) is FunctionType and name[0] != "_")
        for space in own
        for name, each in space.items()
    )


@lru_cache(maxsize=256)
def _added_specials(kind: type) -> frozenset[str]:
    """The special methods that were written for a subclass of a built-in type, but for those that make its objects."""
    own = (vars(base) for base in kind.__mro__ if not _is_library_class(base) and issubclass(kind, _BUILT_IN))
    functions = ((name, each) for space in own for name, each in space.items() if type(each) is FunctionType)
    written = (name for name, each in functions if each.__module__ != "collections")  # and not added by `namedtuple`
    return frozenset(name for name in written if name.startswith("__")) - _MAKING


def _is_sent_as_its_base(kind: type) -> bool:
    """Whether a test's subclass of a mutable container crosses as that container. One that counts its uses must not."""
    if not issubclass(kind, list | dict | set) or _adds_methods(kind) or _is_more_than_its_data(kind):
        return False
    return _added_specials(kind) <= {"__repr__", "__str__"}


def _has_attributes(value: Any) -> bool:
    """Whether an object of the student's subclass of a built-in type holds more than that type does."""
    kind = type(value)
    is_own = issubclass(kind, _BUILT_IN) and not issubclass(kind, Enum) and not _is_library_class(kind)
    return is_own and bool(getattr(value, "__dict__", None))


def _is_plain_setting(setting: Any) -> bool:
    return (
        setting is None
        or type(setting) is int
        or (type(setting) is type and setting in values.TYPES and setting is not np.ndarray)
    )


def _is_library_class(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in ("builtins", "collections", "enum", "numpy", "scipy", "sklearn")


class Unpacker:
    """Unpacks one message. Unless `trusted`, it raises Junk for whatever a Packer could not have made."""

    def __init__(
        self, packed: Packed, foreign: Callable[[Any], Any], shared: list[Any] | None = None, *, trusted: bool = False
    ) -> None:
        self.shared = shared or []
        self.points_at_containers = False
        self.has_bytes = False
        self.texts: list[str] | None = None  # if given, each is added
        self.path: Callable[[str], Path] = Path  # makes one
        self.link: Callable[[int, Any], Any] = lambda _, value: value  # may give a container that is known already
        self._pointed_at: set[int] = set()  # the numbers of shared values
        self._packed = packed
        self._foreign = foreign
        self._trusted = trusted
        self._bytes = 0

    def value(self) -> Any:
        """The value that was packed."""
        if len(self._packed.tree) > MAX_TREE and not self._trusted:
            raise Junk
        try:
            return self._unpack(msgspec.msgpack.decode(self._packed.tree), 0)
        except Exception:
            if self._trusted:
                raise
            raise Junk from None

    def _each(self, trees: list[Any], depth: int) -> list[Any]:
        if type(trees) is not list:
            raise Junk
        return [tree if type(tree) is float else self._unpack(tree, depth + 1) for tree in trees]

    def _unpack(self, tree: Any, depth: int) -> Any:
        if type(tree) is not list:
            if type(tree) not in _AS_IS and type(tree) is not int:
                raise Junk
            if type(tree) is bytes:
                self.has_bytes = True
            elif self.texts is not None and type(tree) is str:
                self.texts.append(tree)
            return tree
        if depth > 2 * MAX_DEPTH:
            raise Junk
        tag = tree[0]
        if tag == LINKED and type(tree[1]) is int and type(tree[2]) is list and tree[2][0] not in _NOT_NEW:
            return self.link(tree[1], self._unpack(tree[2], depth))
        if tag == TUPLE:
            return tuple(self._each(tree[1], depth))
        if tag in (ARRAY, MATRIX):
            array = self._array(*tree[1:])
            return array if tag == ARRAY else array.view(np.matrix)
        if tag == SHARED:
            return self._shared(tree[1], depth)
        if tag == LIST:
            return self._each(tree[1], depth)
        if tag == DICT:
            return dict(zip(self._keys(tree[1], depth), self._each(tree[2], depth), strict=True))
        if tag == SCALAR:
            return np.frombuffer(tree[2], _dtype(tree[1]))[0] if tree[1] else self._unpack(tree[2], depth + 1)
        return self._rare(tag, tree[1:], depth)

    def _rare(self, tag: int, parts: list[Any], depth: int) -> Any:
        if tag in (SET, FROZEN):
            return (set if tag == SET else frozenset)(self._keys(parts[0], depth))
        if tag == NAMED:
            self._spend(1000 * len(parts[1]) + 200)
            name, fields, items, module = parts
            kind = getattr(sys.modules.get(module), name, None) if self._trusted else None
            if not isinstance(kind, type) or getattr(kind, "_fields", None) != tuple(fields):
                kind = _named_tuple(name, tuple(fields), module)
            return tuple.__new__(kind, self._each(items, depth)) if self._trusted else kind(*self._each(items, depth))
        if tag == OBJECTS:
            items = self._each(parts[1], depth)
            self._spend(math.prod(max(size, 1) for size in parts[0]))
            return np.fromiter(items, object, len(items)).reshape(parts[0])
        if tag == VIEW:
            return self._view(*parts)
        if tag == TABLE:
            return self._table(parts[0], depth)
        if tag == FOREIGN:
            return self._foreign(self._unpack(parts[0], depth + 1))
        if tag == COLLECTION:
            setting, items = self._each(parts[1:], depth)
            if not self._trusted and not (_is_plain_setting(setting) and type(items) in (list, dict)):
                raise Junk
            return _collection(_COLLECTIONS[parts[0]], setting, items)
        if tag == STANDARD:
            value = values.put_together(tuple(self._each(parts[0], depth)), self.path)
            self._spend(8 * len(value) if type(value) is range else 0)
            return value
        if tag == FRACTION:
            numerator, denominator = self._each(parts[0], depth)
            return Fraction(numerator, denominator)
        self.has_bytes |= tag == BYTES
        return slice(*self._each(parts[0], depth)) if tag == SLICE else _SMALL[tag](*parts)

    def _table(self, tree: Any, depth: int) -> Any:
        self._spend(20_000)
        foreign, link = self._foreign, self.link
        self.link = lambda _, value: value  # a table's parts are made for the message
        if not self._trusted:
            self._foreign = lambda _: None  # nobody looks inside a table for objects that can't be trusted
        table = tables.put_together(self._unpack(tree, depth + 1))
        self._foreign, self.link = foreign, link
        return table

    def _spend(self, size: int) -> None:
        self._bytes += size
        if self._bytes > 2 * MAX_BUFFERS and not self._trusted:
            raise Junk

    def _keys(self, trees: list[Any], depth: int) -> list[Any]:
        keys = self._each(trees, depth)
        # Keys chosen to collide would make building the dict quadratic.
        if len(keys) > 1000 and max(Counter(map(hash, keys)).values()) > 50:
            raise Junk
        return keys

    def _array(self, dtype: str, shape: list[int], by_columns: bool, writeable: bool, buffer: int) -> np.ndarray:
        data = self._packed.buffers[buffer]
        self._spend(len(data) or math.prod(max(size, 1) for size in shape))
        array = np.frombuffer(data, _dtype(dtype)).reshape(shape, order="F" if by_columns else "C").copy("K")
        if not writeable:
            array.flags.writeable = False
        return array

    def _view(self, number: int, offset: int, shape: list[int], strides: list[int]) -> np.ndarray:
        base = self.shared[number]
        if not isinstance(base, np.ndarray) or base.dtype.hasobject or min(shape, default=1) < 1:
            raise Junk
        reach = [(size - 1) * step for size, step in zip(shape, strides, strict=True)]
        first, last = offset + sum(min(0, each) for each in reach), offset + sum(max(0, each) for each in reach)
        if first < 0 or last + base.itemsize > base.nbytes:
            raise Junk
        self._spend(math.prod(shape) * base.itemsize)
        memory = np.asarray(base).ravel("F" if base.flags.fnc else "C")  # a copy if the argument has gaps
        return np.ndarray(shape, base.dtype, memory, offset, strides)

    def _shared(self, content: Any, depth: int) -> Any:
        if type(content) is int:
            value = self.shared[content]
            self._pointed_at.add(content)
            self._spend(getattr(value, "nbytes", 0))
            self.points_at_containers |= not isinstance(value, np.ndarray) or value.dtype.hasobject
            return value
        if not self._trusted:
            raise Junk
        number = len(self.shared)
        # It is numbered before its items, as the Packer did. One of them may point back at it.
        tag = content[2][0] if content[0] == LINKED else content[0]
        empty: Any = [] if tag == LIST else {} if tag == DICT else None
        self.shared.append(empty)
        value = self._unpack(content, depth + 1)
        if number in self._pointed_at:
            _fill(empty, value)
            return empty
        self.shared[number] = value
        return value


@lru_cache(maxsize=64)
def _dtype(name: str) -> np.dtype:
    if not _PLAIN_DTYPE.fullmatch(name):
        raise Junk
    return np.dtype(name)


@lru_cache(maxsize=64)
def _named_tuple(name: str, fields: tuple[str, ...], module: str) -> Any:
    return namedtuple(name if name.isidentifier() else "Result", fields, rename=True, module=str.__str__(module))


def _fill(empty: Any, value: Any) -> None:
    if empty is None:
        raise ValueError(f"a {type(value).__name__} that contains itself can't be sent")
    (empty.extend if type(empty) is list else empty.update)(value)


def _collection(kind: Any, setting: Any, items: Any) -> Any:
    if kind is deque:
        return deque(items, setting)
    return defaultdict(setting, items) if kind is defaultdict else kind(items)


def _decimal(text: str) -> Decimal:
    number = Decimal(text)
    if len(text) > MAX_DIGITS or abs(number.adjusted()) > MAX_DIGITS:
        raise Junk
    return number


_SMALL: dict[int, Callable[..., Any]] = {
    INT: lambda digits: int(digits[: MAX_DIGITS + 1]),
    COMPLEX: lambda real, imaginary: complex(float(real), float(imaginary)),
    DECIMAL: _decimal,
    ELLIPSIS: lambda: ...,
    BYTES: lambda data: bytearray(memoryview(data)),
    DTYPE: _dtype,
}
