"""Seed the student's global generators as a test would expect under plain pytest, and make Hypothesis repeatable."""

import functools
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

from grader import cache
from grader.errors import UserError
from grader.judge.checks.context import derive

_DRAWS_CONSTANTS_SINCE = (6, 131)  # the version of Hypothesis
_TESTED_HYPOTHESIS = "6.179.*"


class Seeds:
    """Holds the seed for the student's next call: one for each case, or the one that the test itself just set."""

    def __init__(self) -> None:
        self._pending: Callable[[], int] | None = None

    def begin(self, case: str) -> None:
        """Start a case, whose first call gets a seed that follows from its name."""
        self._pending = functools.partial(_seed_of_case, case)

    def take(self) -> int | None:
        """The seed to set before this call of student code, if any. Each is given once."""
        pending, self._pending = self._pending, None
        return pending() if pending else None

    @contextmanager
    def following_the_tests(self) -> Iterator[None]:
        """Within this block, a test's own `np.random.seed` or `random.seed` reaches the student's process too."""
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


@functools.lru_cache(maxsize=4096)
def _seed_of_case(case: str) -> int:
    return derive(case) >> 96  # not from the course's seed, which could be guessed from it


@functools.cache
def make_hypothesis_deterministic() -> None:
    """Give every student the same examples: a fixed seed, no database of earlier failures, and no deadline."""
    try:
        import hypothesis
        import hypothesis.configuration
    except ImportError:  # the test's own import will say so
        return
    hypothesis.configuration.set_hypothesis_home_dir(cache.home() / "hypothesis")
    hypothesis.settings.register_profile(
        "eigengrade",
        hypothesis.settings.get_profile("default"),
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    hypothesis.settings.load_profile("eigengrade")
    if hypothesis.__version_info__ >= _DRAWS_CONSTANTS_SINCE and not _hide_local_constants():
        raise UserError(
            f"The checks use Hypothesis, and its version {hypothesis.__version__} can't be made to give every student "
            f"the same examples. Install `hypothesis=={_TESTED_HYPOTHESIS}`."
        )


def _hide_local_constants() -> bool:
    """Stop Hypothesis drawing the constants of whichever modules happen to be imported, and say whether that worked.

    There is no setting for it, so this replaces a private function, and then sees that Hypothesis does ask it.
    """
    asked: list[str] = []

    def is_local_module_file(path: str) -> bool:
        asked.append(path)
        return False

    marker = sys.modules["_eigengrade_marker"] = ModuleType("_eigengrade_marker")
    marker.__file__ = __file__ + ".marker"
    try:
        from hypothesis.internal.conjecture import providers

        vars(providers)["is_local_module_file"] = is_local_module_file
        return not providers._get_local_constants() and marker.__file__ in asked
    except (ImportError, AttributeError, TypeError):
        return False
    finally:
        del sys.modules[marker.__name__]


def _numpy_position() -> object:
    state: Any = np.random.get_state()
    return state[1].tobytes(), state[2]
