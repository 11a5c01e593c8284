import numpy as np


def power_iteration(A, tolerance=1e-9):
    v = np.random.randn(len(A))
    for _ in range(500):
        v = A @ v
        v /= np.linalg.norm(v)
        value = v @ A @ v
        if np.linalg.norm(A @ v - value * v) < tolerance:
            break
    return value, v


def power_pca(X, k):
    rest = np.cov(X, rowvar=False)
    components, variances = np.empty((k, len(rest))), np.empty(k)
    for i in range(k):
        variances[i], components[i] = power_iteration(rest)
        rest -= variances[i] * np.outer(components[i], components[i])
    return components, variances


def compare_with_eigh(X, components, variances):
    values, vectors = np.linalg.eigh(np.cov(X, rowvar=False))
    top = np.argsort(values)[::-1][: len(variances)]
    cosines = np.clip(np.diag(components @ vectors[:, top]), -1, 1)
    return np.max(np.abs(variances / values[top] - 1)), np.max(np.sqrt(1 - cosines**2))
