"""The globals of a notebook's tests. They live in the judge, and are kept in step with the student's process.

What a test imports or defines, and Python's built-ins, are always the judge's own. The reference's run decides which
other names come from the notebook, and which of a test's the notebook gets: see `CellProfile`.
"""

import builtins
from collections.abc import Callable, Container, Iterator
from types import FunctionType
from typing import Any

from msgspec import Struct

from grader.judge.notebook.snapshots import snapshot
from grader.sandbox import CellProfile, Kernel

_LARGE = 100_000  # bytes; such a value is not compared or read again at every call
_UNBOUND = object()


class _Shared(Struct):
    """A value that the notebook has too."""

    value: Any
    snapshot: bytes | None
    is_the_tests: bool  # the running test bound it

    @property
    def is_large(self) -> bool:
        return len(self.snapshot or b"") > _LARGE


class _Builtins(dict[str, Any]):
    """Leads on to the namespace. A class's body and `eval` read globals as a plain dict, and then ask here."""

    space: "Namespace"
    replaced: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        try:
            return self.space[name]
        except KeyError:
            return self.replaced[name] if name in self.replaced else vars(builtins)[name]


class Namespace(dict[str, Any]):
    """The globals of the tests of one run through a notebook.

    Python stores and deletes globals without asking a subclass, so changes are found by comparing: before each call
    of the student's code, and at a test's end.
    """

    def __init__(
        self,
        kernel: Kernel,
        libraries: Container[str],
        built_ins: dict[str, Any],
        on_missing: Callable[[str], None],
        on_reading: Callable[[], None],
    ) -> None:
        """`on_reading` is called when a test goes on after the student's code has run."""
        fallback = _Builtins(vars(builtins))
        fallback.space, fallback.replaced = self, built_ins
        super().__init__(__builtins__=fallback, __name__="__main__")
        self._reserved = set(dict.keys(self))
        self._kernel, self._libraries, self._on_missing = kernel, libraries, on_missing
        self._on_reading = on_reading
        self._shared: dict[str, _Shared] = {}
        self._earlier: dict[str, Any] = {}  # what earlier tests bound, and the notebook doesn't have
        self._left: dict[str, bytes | None] = {}  # what earlier tests left in the notebook
        self._current: set[str] = set()  # the names that were read since the last call
        self._profile = CellProfile()
        self._lines = range(0)
        self._is_recording = False
        self.top: dict[str, Any] = {}  # the top level of the running test's module
        self.lacking: Container[str] = ()  # those of its imports that the student was to make too, and has not
        self.bound_by_tests: Container[str] = ()
        self.constants: dict[str, bytes | None] = {}  # of read-only cells; only in the reference's run
        self.tampered: list[str] = []  # what the running test read, and found other than the teacher left it

    def begin(self, profile: CellProfile, lines: range, deleted: set[str], *, is_recording: bool) -> None:
        """Start a test, which may delete these names."""
        self._profile, self._lines, self._is_recording, self.tampered = profile, lines, is_recording, []
        self._current.clear()
        for name in deleted:  # or `del` would not find it
            if name in self and name not in self._shared:
                self._share(name, self[name], is_the_tests=True)

    def before_call(self, arguments: list[Any]) -> None:
        """Give the notebook what it may see of the test's globals. An argument is no secret."""
        passed = set(map(id, arguments))
        for name in self._own_names():
            value, shared = dict.get(self, name, _UNBOUND), self._shared.get(name)
            is_lent = name in self._profile.lends
            is_notebooks = shared and shared.value is value and not shared.is_the_tests and not shared.is_large
            if (is_lent or is_notebooks or value is _UNBOUND or id(value) in passed) and self._has_changed(name):
                self._send(name, may_call_back=is_lent)
        self._current.clear()

    def end(self) -> None:
        """Leave in the notebook what later cells may need, and keep the rest for later tests."""
        try:
            for name in self._own_names():
                value, shared = dict.get(self, name, _UNBOUND), self._shared.get(name)
                is_notebooks = shared and shared.value is value and not shared.is_the_tests
                if (name in self._profile.leaves or is_notebooks or value is _UNBOUND) and self._has_changed(name):
                    self._send(name, may_call_back=False)
        finally:
            for name in self._own_names():
                value, shared = dict.pop(self, name, _UNBOUND), self._shared.pop(name, None)
                if value is _UNBOUND:
                    self._earlier.pop(name, None)
                elif not shared or shared.value is not value or shared.is_the_tests:
                    self._earlier[name] = value
                    self._left[name] = shared.snapshot if shared else None
                elif name in self._left:
                    self._left[name] = shared.snapshot

    def __getitem__(self, name: str) -> Any:
        if not self._current:
            self._on_reading()
        if name not in self._current and name not in self._reserved:
            self._read(name)
            self._current.add(name)
        if dict.__contains__(self, name):
            return dict.__getitem__(self, name)
        if name not in self.lacking and name not in self._shared and name not in self._profile.takes:
            for space in (self._earlier, self.top):
                if name in space:
                    return space[name]
        if name not in vars(builtins):
            self._on_missing(name)
        raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name, _UNBOUND) is not _UNBOUND

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def __iter__(self) -> Iterator[str]:
        names = [*dict.keys(self), *self._profile.takes, *self._earlier, *self.top]
        return (name for name in dict.fromkeys(names) if name in self)

    def keys(self) -> Any:
        return dict.fromkeys(self).keys()

    def _own_names(self) -> list[str]:
        return [name for name in {**self._shared, **dict(dict.items(self))} if name not in self._reserved]

    def _read(self, name: str) -> None:
        """Bring a name up to date, if its value is the notebook's."""
        if shared := self._shared.get(name):
            may_differ = name in self._profile.changed_by_calls or self._is_recording
            is_watched = not (shared.is_the_tests or shared.is_large) and name in self._profile.takes
            if (may_differ or is_watched) and shared.snapshot is not None and not self._has_changed(name):
                self._read_again(name, shared)
        elif not dict.__contains__(self, name) and self._is_the_notebooks(name):
            try:
                self._share(name, self._kernel.value(name), is_the_tests=False)
            except AttributeError:
                return
            self._join_its_alias(name)
            self._compare_with_the_teachers(name)

    def _join_its_alias(self, name: str) -> None:
        """Make two names of one object in the notebook name one object here, though each came as a copy."""
        new = self._shared[name]
        equal = [
            other
            for other, each in self._shared.items()
            if each.snapshot == new.snapshot and each.value is not new.value and each.value is dict.get(self, other)
        ]
        if new.snapshot is not None and equal and (other := self._kernel.same_as(name, equal)):
            self._share(name, self._shared[other].value, is_the_tests=False)

    def _is_the_notebooks(self, name: str) -> bool:
        if name in self._profile.takes:
            return True
        is_known = name in self.top or name in self.bound_by_tests or name in self._earlier or name in vars(builtins)
        return not is_known and name.isidentifier() and not name.startswith("__")

    def _read_again(self, name: str, shared: _Shared) -> None:
        try:
            value = self._kernel.value(name)
        except AttributeError:
            return
        if snapshot(value, self._libraries) != shared.snapshot:
            self._share(name, value, is_the_tests=shared.is_the_tests)
            if self._is_recording and name not in self._profile.changed_by_calls:
                self._profile.changed_by_calls.append(name)

    def _compare_with_the_teachers(self, name: str) -> None:
        found, fixed = self._shared[name].snapshot, self._profile.fixed
        if self._is_recording and found is not None:
            if found == self._left.get(name):
                fixed[name] = b""
            elif found == self.constants.get(name):
                fixed[name] = found
        elif name in fixed and found != (fixed[name] or self._left.get(name, b"")):
            self.tampered.append(name)

    def _share(self, name: str, value: Any, *, is_the_tests: bool) -> None:
        dict.__setitem__(self, name, value)
        self._shared[name] = _Shared(value, snapshot(value, self._libraries), is_the_tests)

    def _has_changed(self, name: str) -> bool:
        value, shared = dict.get(self, name, _UNBOUND), self._shared.get(name)
        if not shared or shared.value is not value:
            return True
        return value is not _UNBOUND and snapshot(value, self._libraries) != shared.snapshot

    def _needs_the_test(self, value: Any) -> bool:
        """Whether this is a function that uses the test's variables, as one that counts its calls does."""
        return type(value) is FunctionType and any(name in self.bound_by_tests for name in value.__code__.co_names)

    def _send(self, name: str, *, may_call_back: bool) -> None:
        value, shared = dict.get(self, name, _UNBOUND), self._shared.get(name)
        if value is _UNBOUND:
            self._kernel.unbind(name)
            self._shared[name] = _Shared(_UNBOUND, None, is_the_tests=True)
            return
        in_place = shared is not None and shared.value is value
        now = _Shared(value, snapshot(value, self._libraries), not (shared and in_place) or shared.is_the_tests)
        if value is self.top.get(name, _UNBOUND):
            self._kernel.restore(name)
        elif now.snapshot is not None:
            self._kernel.bind(name, value, in_place=in_place)
        elif (may_call_back and self._needs_the_test(value)) or not self._kernel.define(name, self._lines):
            if not may_call_back:
                return
            self._kernel.bind(name, value)
        self._shared[name] = now
