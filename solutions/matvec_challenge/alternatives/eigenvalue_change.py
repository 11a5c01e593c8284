"""Column vectors, lists, two products a step, and a stop on an eigenvalue change of 1e-6."""

import numpy as np


def top_eigenpairs(matvec, n, k):
    values, vectors = [], []
    for _ in range(k):
        v, value, previous = np.random.rand(n, 1), 0, np.inf
        while abs(value - previous) >= 1e-6:
            v = matvec(v)
            for known in vectors:
                v = v - known * (known.T @ v)
            v = v / np.linalg.norm(v)
            previous, value = value, v.T @ matvec(v)
        values.append(value)
        vectors.append(v)
    return values, vectors
