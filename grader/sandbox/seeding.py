"""Fix every source of randomness that NumPy and the standard library offer by default."""

import itertools
import random

import numpy as np
import numpy.random.bit_generator

_seed_numpy = np.random.seed
_seed_python = random.seed


def fix_randomness(seed: int) -> None:
    """Seed the global generators, and make `default_rng()` without a seed repeatable."""
    _seed_numpy(seed % (1 << 32))
    _seed_python(seed)
    draws = itertools.count()
    # NumPy hashes this, so neighbouring numbers give unrelated generators.
    numpy.random.bit_generator.randbits = lambda _: seed << 64 | next(draws)  # type: ignore[attr-defined]
