"""Spare the judge from waiting through `time.sleep` and `plt.pause`. `host/waiting.py` is the other side."""

import _thread
import contextlib
import functools
import math
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any


class Sleep:
    """Takes the place of `time.sleep`. Like that, and unlike a function, it is no method when a class holds it."""

    def __init__(self) -> None:
        self._announce: Callable[[float], None] | None = None
        self._left = 0.0

    def install(self) -> None:
        """Become `time.sleep`, around whatever that now is."""
        self._sleep = time.sleep
        vars(time)["sleep"] = functools.update_wrapper(self, self._sleep, updated=())

    @contextlib.contextmanager
    def announced(self, announce: Callable[[float], None], real_seconds: float) -> Iterator[None]:
        """Within this block each sleep is announced, and only so much of them all is really slept."""
        self._announce, self._left = announce, real_seconds
        try:
            yield
        finally:
            self._announce = None

    def __call__(self, seconds: Any, /) -> None:
        is_alone = not _thread._count()  # else another thread may compute meanwhile
        if self._announce and is_alone and isinstance(seconds, int | float) and 0 < seconds < math.inf:
            self._announce(float(seconds))
            seconds = min(seconds, self._left)
            self._left -= seconds
        self._sleep(seconds)

    def __reduce__(self) -> str:
        return "sleep"


def skip_pauses() -> None:
    """Have `plt.pause` do nothing, if pyplot is imported. Nobody is watching the animation."""
    for name in ("matplotlib.pyplot", "pylab"):
        if module := sys.modules.get(name):
            vars(module)["pause"] = functools.wraps(module.pause)(lambda interval: None)
