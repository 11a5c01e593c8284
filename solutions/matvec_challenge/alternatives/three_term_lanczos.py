"""Twenty steps of the three-term recurrence, with SciPy's tridiagonal solver."""

import numpy as np
from scipy.linalg import eigh_tridiagonal


def top_eigenpairs(matvec, n, k):
    start = np.random.standard_normal(n)
    Q, alphas, betas = [np.zeros(n), start / np.linalg.norm(start)], [], [0]
    for _ in range(20):
        w = matvec(Q[-1].tolist()) - betas[-1] * Q[-2]
        alphas.append(w @ Q[-1])
        w -= alphas[-1] * Q[-1]
        for q in Q:
            w -= (w @ q) * q
        betas.append(np.linalg.norm(w))
        Q.append(w / betas[-1])
    values, weights = eigh_tridiagonal(alphas, betas[1:-1])
    leading = np.argsort(-abs(values))[:k]
    return values[leading], weights[:, leading].T @ Q[1:-1]
