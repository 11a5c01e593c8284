"""Refuse checks that measure the time or memory of student code. They would measure the judge's process instead."""

import functools
import importlib
import sys
import tracemalloc
from collections.abc import Callable
from typing import Any

from grader.judge.refusals.callers import CheckCode, Refuse
from grader.sandbox import Remote

_METERS = {
    "time": ("process_time", "process_time_ns", "thread_time", "thread_time_ns"),
    "tracemalloc": ("get_traced_memory", "take_snapshot"),
    "os": ("times",),
    "resource": ("getrusage",),
}


class Measuring:
    """Sees a meter read after student code has run in the same case, or on both sides of any call of it."""

    def __init__(self, checks: CheckCode, remote: Remote, refuse: Refuse) -> None:
        self._checks = checks
        self._remote = remote
        self._refuse = refuse
        self._has_reading = False
        self._has_call_after_reading = False

    def start(self) -> None:
        """Wrap the meters, since they raise no audit event."""
        tracemalloc.stop()  # PYTHONTRACEMALLOC is no check's doing
        for module_name, names in _METERS.items():
            try:
                module = importlib.import_module(module_name)
            except ImportError:  # Windows has no `resource`
                continue
            for name in vars(module).keys() & names:
                setattr(module, name, self._watched(getattr(module, name)))

    def note_call(self) -> None:
        """Take note that student code is being called."""
        self._has_call_after_reading |= self._has_reading
        if tracemalloc.is_tracing():
            self._refuse_meter("tracemalloc.start")

    def _watched(self, meter: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(meter)
        def read(*args: Any) -> Any:
            if self._checks.is_behind(sys._getframe(1)):
                traces_an_import = self._remote.importing and tracemalloc.is_tracing()
                if self._has_call_after_reading or self._remote.trace.used or traces_an_import:
                    self._refuse_meter(meter.__name__)
                self._has_reading = True
                self._has_call_after_reading |= self._remote.importing  # the student's import may come next
            return meter(*args)

        return read

    def _refuse_meter(self, name: str) -> None:
        self._refuse(
            f"calls {name}, which can't measure student code in its own process. Set `limits` in exercise.yaml."
        )
