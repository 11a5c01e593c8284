"""Power iteration behind a projector, with a stop on the residual and a cap of 200 steps."""

import numpy as np


def top_eigenpairs(matvec, n, k):
    values, found = [], np.empty((0, n))
    for _ in range(k):
        w = np.random.uniform(-1, 1, n)
        for _ in range(200):
            v = w / np.linalg.norm(w)
            w = matvec(v)
            w = w - found.T @ (found @ w)
            if np.linalg.norm(w - (v @ w) * v) < 1e-3:
                break
        values.append(v @ w)
        found = np.vstack([found, v])
    return values, found
