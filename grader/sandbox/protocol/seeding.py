"""Fix every source of randomness that NumPy and the standard library offer by default."""

import functools
import itertools
import json
import random
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import numpy.random.bit_generator

# Zero would pass code that adds to an empty array, and NaN would end `while norm(v - previous) > tol`.
_LEFT_OVER = 77
_MAX_FILLED = 32 << 20  # a larger array gets fresh pages, and filling a buffer that is hardly used would cost time
_seed_numpy = np.random.seed
_seed_python = random.seed


def fix_unseeded_generators() -> None:
    """Make `random.Random()` and `random.seed()` repeatable too. Not for the judge, whose temporary names would be."""
    seed_with = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_with(self, numpy.random.bit_generator.randbits(128) if a is None else a, version)  # type: ignore[attr-defined]

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = seed.__get__(random._inst)


def fix_empty_arrays() -> None:
    """Make `np.empty` fill its arrays, since what memory held before differs between runs."""

    def filled(allocate: Callable[..., Any]) -> Any:
        @functools.wraps(allocate)
        def allocate_and_fill(*args: Any, **kwargs: Any) -> Any:
            array = allocate(*args, **kwargs)
            if array.dtype.kind in "biufc" and array.nbytes <= _MAX_FILLED:
                array.fill(_LEFT_OVER)
            return array

        return allocate_and_fill

    vars(np).update(empty=filled(np.empty), empty_like=filled(np.empty_like))


def fix_randomness(seed: int) -> None:
    """Seed the global generators, and make `default_rng()` without a seed repeatable."""
    _seed_numpy(seed % (1 << 32))
    _seed_python(seed)
    draws = itertools.count()
    # NumPy hashes this, so neighbouring numbers give unrelated generators.
    numpy.random.bit_generator.randbits = lambda _: seed << 64 | next(draws)  # type: ignore[attr-defined]


class GlobalGenerators:
    """The global generators of `numpy` and of `python`, by those names. Their states are text."""

    def __init__(self) -> None:
        self.seeded: set[str] = set()  # by a notebook or a test, so that the state is no secret of the course's
        self.is_fresh = False  # one was seeded since this was last cleared

    def watch(self) -> None:
        """Note each call of `seed`, for as long as this process lives."""
        np.random.seed = self._noting("numpy", np.random.seed)
        random.seed = self._noting("python", random.seed)

    def states(self, names: Iterable[str]) -> dict[str, str]:
        """The states of these generators."""
        getters: dict[str, Callable[[], Any]] = {"numpy": np.random.get_state, "python": random.getstate}
        return {name: json.dumps(getters[name](), default=np.ndarray.tolist) for name in sorted(names)}

    def set_states(self, states: dict[str, str]) -> None:
        """Put generators into states that `states` gave."""
        for name, text in states.items():
            first, words, *rest = json.loads(text)
            state: Any = first, tuple(words), *rest
            (np.random.set_state if name == "numpy" else random.setstate)(state)
            self.seeded.add(name)

    def _noting(self, name: str, set_seed: Callable[..., None]) -> Any:
        @functools.wraps(set_seed)
        def seed(*args: Any, **kwargs: Any) -> None:
            set_seed(*args, **kwargs)
            if [*args, *kwargs.values(), None][0] is None:
                self.seeded.discard(name)
            else:
                self.seeded.add(name)
                self.is_fresh = True

        return seed


def unrepeatable_sources() -> list[str]:
    """Name what still varies between runs, after the functions above have been called.

    They patch internals of NumPy and `random`. In a version with other internals that raises nothing and does nothing.
    """
    sources: dict[str, Callable[[], float]] = {
        "random.random()": random.random,
        "random.Random()": lambda: random.Random().random(),
        "np.random.random()": np.random.random,
        "np.random.default_rng()": lambda: np.random.default_rng().random(),
        "np.random.RandomState()": lambda: np.random.RandomState().random(),
    }

    def first_draw(source: Callable[[], float]) -> float:
        fix_randomness(0)
        return source()

    varying = [name for name, source in sources.items() if first_draw(source) != first_draw(source)]
    arrays = {"np.empty()": np.empty(3), "np.empty_like()": np.empty_like([0.0] * 3)}
    return varying + [name for name, array in arrays.items() if not np.all(array == _LEFT_OVER)]
