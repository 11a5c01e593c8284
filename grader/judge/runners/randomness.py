"""Keeps the student's global generators as a test would expect them under plain pytest, and Hypothesis repeatable."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from grader import cache
from grader.judge.checks.context import derive


class Seeds:
    """The seed for the student's next call: one for each case, or the one that the test itself just set."""

    def __init__(self) -> None:
        self._pending: Callable[[], int] | None = None

    def begin(self, case: str) -> None:
        self._pending = lambda: derive(case) >> 96  # not from the course's seed, which could be guessed from it

    def take(self) -> int | None:
        pending, self._pending = self._pending, None
        return pending() if pending else None

    @contextmanager
    def following_the_tests(self) -> Iterator[None]:
        originals = np.random.seed, random.seed
        np.random.seed = self._noting(np.random.seed, _numpy_position)
        random.seed = self._noting(random.seed, random.getstate)
        try:
            yield
        finally:
            np.random.seed, random.seed = originals

    def _noting(self, set_seed: Callable[..., None], state: Callable[[], object]) -> Any:
        def noting(*args: Any, **kwargs: Any) -> None:
            set_seed(*args, **kwargs)
            seed, fresh = [*args, *kwargs.values(), None][0], state()

            def pending() -> int:
                # If the test has drawn from it since, the seed would give away what it drew.
                if isinstance(seed, int | np.integer) and 0 <= seed < 1 << 32 and state() == fresh:
                    return int(seed)
                return derive(repr(seed)) >> 96

            self._pending = pending

        return noting


def fix_hypothesis() -> None:
    """Left alone, it draws anew, tries on a student what an earlier one failed, and fails on a busy machine."""
    with suppress(ImportError):  # the test's own import will say so
        from hypothesis import HealthCheck, configuration, settings

        configuration.set_hypothesis_home_dir(cache.home() / "hypothesis")
        settings.register_profile(
            "eigengrade",
            settings.get_profile("default"),
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        settings.load_profile("eigengrade")
        from hypothesis.internal.conjecture import providers

        # It would also draw the numbers in whichever modules happen to be imported from outside site-packages.
        vars(providers)["is_local_module_file"] = lambda _: False


def _numpy_position() -> object:
    state: Any = np.random.get_state()
    return state[1].tobytes(), state[2]
