"""Puts a test's patches in force in the child, and takes them back."""

import builtins
import contextlib
import os
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any

from grader.sandbox.guest.importing import STUDENTS_BUILTINS
from grader.sandbox.protocol.attributes import ABSENT, own_attribute, swap
from grader.sandbox.protocol.messages import Changes


class StandingPatches:
    """What tests have set on the student's modules and classes, with what was there before."""

    def __init__(self) -> None:
        self._before: dict[tuple[int, str], list[Any]] = {}

    def patch(self, owner: Any, name: str, *value: Any) -> None:
        """Set an attribute, or without a value delete it."""
        before = own_attribute(owner, name) if isinstance(owner, type) else getattr(owner, name, ABSENT)
        if value:
            setattr(owner, name, *value)
        else:
            delattr(owner, name)
        self._before.setdefault((id(owner), name), []).append(before)

    def unpatch(self, owner: Any, name: str) -> None:
        """Undo the latest patch of an attribute."""
        if before := self._before.get((id(owner), name)):
            if (value := before.pop()) is not ABSENT:
                setattr(owner, name, value)
            else:
                with contextlib.suppress(AttributeError):
                    delattr(owner, name)

    def original(self, owner: Any, name: str) -> Any:
        """An attribute as it was before any patch. That is what a test holds which imported it."""
        first, *_ = self._before.get((id(owner), name)) or [ABSENT]
        return getattr(owner, name) if first is ABSENT else first


class Surroundings:
    """What the test has changed in libraries, variables and the working folder.

    It is in force only while student code runs, since our own code in this process uses the same libraries.
    """

    def __init__(self, changes: Changes) -> None:
        patched = [*changes.patched, *((path, name, ABSENT) for path, name in changes.deleted)]
        self._others = [(pkgutil.resolve_name(path), name, value) for path, name, value in patched]
        self._environment = dict(changes.environment)
        self._folder = changes.folder
        self._is_in_force = False

    def __enter__(self) -> None:
        self._move()
        self._toggle()

    def __exit__(self, *_: object) -> None:
        self._toggle()
        self._move()

    def lifted(self, action: Callable[[], Any]) -> Any:
        """Call `action` without the patches. It calls no built-in before they are gone, as any could be patched."""
        if not self._is_in_force:
            return action()
        self._toggle()
        try:
            return action()
        finally:
            self._toggle()

    def _toggle(self) -> None:
        self._is_in_force = not self._is_in_force
        self._others = [(owner, name, _swap(owner, name, value)) for owner, name, value in self._others]

    def _move(self) -> None:
        """Exchange the variables and the folder for those that are not in force."""
        self._environment = dict(self._exchanged_variables())
        if self._folder:
            with contextlib.suppress(OSError):
                here = os.getcwd()
                os.chdir(self._folder)
                self._folder = here

    def _exchanged_variables(self) -> Iterator[tuple[str, str | None]]:
        for name, value in self._environment.items():
            yield name, os.environ.pop(name, None)
            if value is not None:
                os.environ[name] = value


def _swap(owner: Any, name: str, value: Any) -> Any:
    if owner is builtins and name != "__import__":  # the student's own keeps to the course's libraries
        STUDENTS_BUILTINS.pop(name, None)
        if value is not ABSENT:
            STUDENTS_BUILTINS[name] = value
    return swap(owner, name, value)
