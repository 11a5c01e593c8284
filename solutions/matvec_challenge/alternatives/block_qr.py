"""Block iteration with QR, finished by `eig` on a k × k matrix."""

import numpy as np


def top_eigenpairs(matvec, n, k):
    Q = np.random.default_rng(0).normal(size=(n, k))
    for _ in range(40):
        Q, _ = np.linalg.qr(matvec(Q))
    values, weights = np.linalg.eig(Q.T @ matvec(Q))
    order = np.argsort(abs(values))[::-1]
    return values[order].astype(complex), (Q @ weights[:, order]).T
