"""Spare the judge from waiting through `time.sleep` and `plt.pause`. `host/waiting.py` is the other side."""

import _thread
import functools
import math
import sys
import time
from collections.abc import Callable
from typing import Any


class Sleep:
    """Takes the place of `time.sleep`. Like that, and unlike a function, it is no method when a class holds it."""

    def __init__(self) -> None:
        self.announce: Callable[[float], None] = lambda _: None
        self.left = math.inf  # that is really slept; the rest is only announced

    def install(self) -> None:
        """Become `time.sleep`, around whatever that now is."""
        self._sleep = time.sleep
        vars(time)["sleep"] = functools.update_wrapper(self, self._sleep, updated=())

    def __call__(self, seconds: Any, /) -> None:
        is_alone = not _thread._count()  # else another thread may compute meanwhile
        if is_alone and isinstance(seconds, int | float) and 0 < seconds < math.inf:
            self.announce(float(seconds))
            seconds = min(seconds, self.left)
            self.left -= seconds
        self._sleep(seconds)

    def __reduce__(self) -> str:
        return "sleep"


def skip_pauses() -> None:
    """Have `plt.pause` do nothing, if pyplot is imported. Nobody is watching the animation."""
    for name in ("matplotlib.pyplot", "pylab"):
        if module := sys.modules.get(name):
            vars(module)["pause"] = functools.wraps(module.pause)(lambda interval: None)
