"""A positive start from the global generator, no cap, a stop on the eigenvalue, and deflation of the data."""

import numpy as np


def power_iteration(A, tolerance=1e-6):
    v = np.random.rand(A.shape[0])
    previous = np.inf
    while True:
        v = A.dot(v)
        v /= np.linalg.norm(v)
        value = v.dot(A).dot(v)
        if abs(value - previous) < tolerance:
            return value, v
        previous = value


def power_pca(X, k):
    rest = X - np.mean(X, axis=0)
    components, variances = np.zeros((k, X.shape[1])), np.zeros(k)
    for i in range(k):
        variances[i], components[i] = power_iteration(np.cov(rest.T))
        rest -= np.outer(rest @ components[i], components[i])
    return components, variances


def compare_with_eigh(X, components, variances):
    values, vectors = np.linalg.eigh(np.cov(X.T))
    error = sine = 0.0
    for i, (component, variance) in enumerate(zip(components, variances, strict=True), start=1):
        error = max(error, abs(variance / values[-i] - 1))
        sine = max(sine, np.sin(np.arccos(np.clip(component @ vectors[:, -i], -1, 1))))
    return error, sine
