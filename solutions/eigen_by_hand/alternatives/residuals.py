"""A v = λ v for each pair, and the spectrum from eigvals."""

import numpy as np


def verify(A, values, vectors):
    for value, vector in zip(values, vectors, strict=True):
        if not vector.any() or np.abs(A @ vector - value * vector).max() > 1e-9:
            return False
    return np.all(np.abs(np.sort(np.linalg.eigvals(A)) - sorted(values)) < 1e-9)
