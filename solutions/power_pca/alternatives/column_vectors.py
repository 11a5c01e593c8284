"""Column vectors and np.matrix, a stop on the vector, deflation by a projector, and prints along the way."""

import numpy as np
import scipy.linalg


def power_iteration(A):
    A = np.asmatrix(A)
    x = np.asmatrix(np.random.randn(len(A), 1))
    for step in range(1000):
        new = A * x / np.linalg.norm(A * x)
        settled = min(np.linalg.norm(new - x), np.linalg.norm(new + x)) < 1e-4
        x = new
        if settled:
            print("settled after", step, "steps")
            break
    return x.T * A * x, x


def power_pca(X, k):
    C = np.asmatrix(np.cov(X, rowvar=False))
    pairs = []
    while len(pairs) < k:
        value, x = power_iteration(C)
        pairs.append((value, x))
        away = np.eye(len(C)) - x * x.T
        C = away * C * away
    return [x for _, x in pairs], [value for value, _ in pairs]


def compare_with_eigh(X, components, variances):
    values, vectors = scipy.linalg.eig(np.cov(X, rowvar=False))
    order = np.argsort(-values.real)[: len(variances)]
    cosines = np.diag(components @ vectors[:, order])
    return max(abs(variances - values[order]) / values[order]), np.sqrt(max(0, 1 - min(cosines**2)))
