"""Runs a notebook cell by cell, as the judge asks. `host/kernel.py` is the other side."""

import signal
import traceback
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

import msgspec
import numpy as np

from grader import nose_tools
from grader.sandbox.guest.describing import describe
from grader.sandbox.guest.importing import StudentImporter, evaluate
from grader.sandbox.guest.inline_plots import close_figures, show_inline
from grader.sandbox.protocol.messages import KERNEL, Load
from grader.sandbox.protocol.seeding import GlobalGenerators

_INTERRUPT_AGAIN = 0.05  # seconds
_UNBOUND = object()


class Kernel(StudentImporter):
    """Loads a notebook without running any of it. The judge then calls the public methods below."""

    def __init__(self, load: Load, announce: Callable[[str, int], None]) -> None:
        super().__init__(load, announce)
        self._module = ModuleType(load.main)
        self._space = vars(self._module)
        self._left_by_tests: dict[str, Any] = {}
        self._displaced: dict[str, Any] = {}
        self._was_interrupted = False
        self._is_begun = False
        self._generators = GlobalGenerators()
        self._generators.watch()
        show_inline()

    def exec_module(self, module: ModuleType) -> None:
        """Leave the notebook empty but for this object. A module that it imports runs as usual."""
        if module.__name__ != self._load.main:
            return super().exec_module(module)
        self._module, self._space = module, vars(module)
        self._set_up(module, module.__name__)
        self._space[KERNEL] = self
        return None

    def begin(self) -> bool:
        """Say whether this was asked before. If not, the process is new."""
        was_begun, self._is_begun = self._is_begun, True
        return was_begun

    def allow(self, seconds: float) -> bool:
        """Interrupt student code after this much CPU time, or never if 0. Say whether the last allowance ran out.

        Each cell, a test's too, has one allowance, and so begins without figures.
        """
        if seconds:
            close_figures()
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, self._interrupt)
            signal.setitimer(signal.ITIMER_PROF, seconds, _INTERRUPT_AGAIN)
        was_interrupted, self._was_interrupted = self._was_interrupted, False
        return was_interrupted

    def run(self, index: int) -> Any:
        """Run one statement, and return its error if it has one."""
        marshalled, _ = self._load.modules[self._load.main][index]
        try:
            if (output := evaluate(marshalled, self._load.main, self._module)) is not None:
                self._space.update(_=output, __=self._space.get("_"))
        except BaseException as error:
            return msgspec.to_builtins(describe(error, self.files))
        return None

    def names(self) -> list[str]:
        """The globals, other than the functions, classes and modules that tests left behind."""
        return [name for name, value in self._space.items() if self._left_by_tests.get(name, _UNBOUND) is not value]

    def same_as(self, name: str, others: list[str]) -> str:
        """Which of the other globals is the very same object as this one; or ""."""
        return next((each for each in others if self._space.get(each, _UNBOUND) is self._space[name]), "")

    def random_states(self, names: list[str] | None) -> dict[str, str]:
        """The states of these global generators, or of those that were seeded."""
        return self._generators.states(self._generators.seeded if names is None else names)

    def set_random_states(self, states: dict[str, str]) -> None:
        """Set global generators."""
        self._generators.set_states(states)

    def bind(self, name: str, value: Any) -> None:
        """Set a global."""
        self._displace(name)
        self._space[name] = value

    def refill(self, name: str, value: Any) -> None:
        """Change a global in place, so that whatever else holds it sees the change."""
        old = self._space.get(name)
        if isinstance(old, list) and isinstance(value, list):
            old[:] = value
        elif (isinstance(old, dict) and isinstance(value, dict)) or (isinstance(old, set) and isinstance(value, set)):
            old.clear()
            old.update(value)
        elif isinstance(old, np.ndarray) and np.shape(value) == old.shape and old.flags.writeable:
            old[...] = value
        else:
            self._space[name] = value

    def unbind(self, name: str) -> None:
        """Delete a global, if there is one."""
        self._displace(name)
        self._space.pop(name, None)

    def restore(self, name: str) -> None:
        """Give a global back the value that it had before a test set or deleted it."""
        if name in self._displaced:
            self._space[name] = self._displaced.pop(name)

    def define(self, names: list[str], statements: list[int]) -> None:
        """Run a public test's imports or definitions, which bind these names."""
        for index in statements:
            self.run(index)
        self._left_by_tests.update({name: self._space[name] for name in names if name in self._space})

    def _displace(self, name: str) -> None:
        if name in self._space:
            self._displaced.setdefault(name, self._space[name])

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        if any(each.f_code.co_filename in self.files for each, _ in traceback.walk_stack(frame)):
            self._was_interrupted = True
            raise KeyboardInterrupt

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if name in ("nose", "nose.tools") and not level:
            return nose_tools
        return super()._import(name, globals, locals, fromlist, level)
