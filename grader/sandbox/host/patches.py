"""Carries a test's patches to student code. `guest/patches.py` is the other side."""

import os
import pkgutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.sandbox.host.paths import folder_within
from grader.sandbox.protocol.attributes import ABSENT, own_attribute, swap
from grader.sandbox.protocol.messages import Changes

if TYPE_CHECKING:
    from grader.sandbox.host.handles import Owner

Attribute = tuple[Any, str]  # a module or a class, and a name in it
_PYTESTS_OWN = ("PYTEST_CURRENT_TEST",)


class _Patch(NamedTuple):
    target: Any  # the handle of the module or of a class
    name: str
    value: tuple[Any, ...]  # none if it is deleted


class StandingPatches:
    """What tests have set on the student's modules and classes. It outlasts a crash, as it would outlast a failure."""

    def __init__(self, owner: "Owner") -> None:
        self._owner = owner
        self._standing: list[_Patch] = []

    def set(self, target: Any, name: str, *value: Any) -> None:
        """Set an attribute."""
        self._owner.operate(target, "patch", name, *value)
        self._standing.append(_Patch(target, name, value))

    def delete(self, target: Any, name: str) -> None:
        """Delete an attribute. If a test has set it, undo that instead, which is what `patch` means by it."""
        mine = [at for at, each in enumerate(self._standing) if each.target is target and each.name == name]
        if not mine:
            return self.set(target, name)
        del self._standing[mine[-1]]
        self._owner.operate(target, "unpatch", name)
        return None

    def covers(self, target: Any, name: str) -> bool:
        """Whether a test has set or deleted this attribute."""
        return bool(self._standing) and any(each.target is target and each.name == name for each in self._standing)

    def module_at(self, target: Any, name: str) -> str:
        """The name of the module that a test has last set this attribute to, or ""."""
        *_, last = (each.value for each in self._standing if each.target is target and each.name == name)
        return next((each.__name__ for each in last if issubclass(type(each), ModuleType)), "")

    def replay(self, is_lost: Callable[[Any], bool]) -> None:
        """Make them again in a new process, but for those that need an object of the one before."""
        for target, name, value in list(self._standing):
            if not any(map(is_lost, (target, *value))):
                with suppress(Exception):
                    self._owner.operate(target, "patch", name, *value)


class Surroundings:
    """Sees what a test has changed in libraries, in the environment and in the working folder.

    The judge's own code uses the same libraries, so it lifts the patches while it talks to the child.
    """

    def __init__(self, watched: Iterable[Attribute], on_patch: Callable[[str, str], None]) -> None:
        self._watched = [(owner, name, own_attribute(owner, name)) for owner, name in watched]
        self._on_patch = on_patch
        self._variables = dict(os.environ)
        self._lifted: list[tuple[Any, str, Any]] | None = None

    def lift(self) -> bool:
        """Put the libraries back as they were, and say whether that was still to do."""
        if self._lifted is not None:
            return False
        self._lifted = [
            (owner, name, swap(owner, name, original))
            for owner, name, original in self._watched
            if own_attribute(owner, name) is not original
        ]
        return True

    def restore(self) -> None:
        """Put the test's patches in force again."""
        lifted, self._lifted = self._lifted or [], None
        for owner, name, value in lifted:
            swap(owner, name, value)

    def changes(self, scratch: str) -> Changes:
        """All that is changed. The patches must be lifted."""
        patches = [(path_of(owner), name, value) for owner, name, value in self._lifted or ()]
        for path, name, _ in patches:
            self._on_patch(path, name)
        now = dict(os.environ)
        names = () if now == self._variables else {*now, *self._variables}.difference(_PYTESTS_OWN)
        return Changes(
            tuple(each for each in patches if each[-1] is not ABSENT),
            tuple((path, name) for path, name, value in patches if value is ABSENT),
            tuple((name, now.get(name)) for name in sorted(names) if now.get(name) != self._variables.get(name)),
            folder_within(scratch),
        )


def path_of(owner: Any) -> str:
    """The name under which either side finds a library's module or class."""
    return f"{owner.__module__}:{owner.__qualname__}" if isinstance(owner, type) else f"{owner.__name__}:"


def attributes_at(paths: Iterable[tuple[str, str]]) -> list[Attribute]:
    """The attributes that `Surroundings` once reported, with their libraries imported."""
    return [(pkgutil.resolve_name(path), name) for path, name in paths]
