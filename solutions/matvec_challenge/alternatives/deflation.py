"""The first par: 50 steps from a random start, the Rayleigh quotient, and deflation of the products."""

import numpy as np


def top_eigenpairs(matvec, n, k):
    values, vectors = np.zeros(k), np.zeros((k, n))

    def deflated(x):
        return matvec(x) - (values * (vectors @ x)) @ vectors

    for i in range(k):
        v = np.random.randn(n)
        for _ in range(50):
            v = deflated(v)
            v /= np.linalg.norm(v)
        values[i] = v @ deflated(v)
        vectors[i] = v
    return values, vectors
