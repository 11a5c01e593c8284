"""The n × n Gram matrix, a stop on the cosine, and orthogonalisation against what was found in place of deflation."""

import numpy as np


def power_iteration(A, found=()):
    v = np.random.default_rng(42).standard_normal(len(A))
    v /= np.linalg.norm(v)
    for _ in range(500):
        w = A @ v
        for u in found:
            w -= (w @ u) * u
        w /= np.linalg.norm(w)
        v, cosine = w, abs(v @ w)
        if 1 - cosine < 1e-10:
            break
    return float(v @ A @ v), v


def power_pca(X, k):
    Z = X - X.mean(0)
    gram = Z @ Z.T / (Z.shape[0] - 1)
    found, variances = [], []
    for _ in range(k):
        value, u = power_iteration(gram, found)
        found.append(u)
        variances.append(value)
    components = np.array(found) @ Z
    return components / np.linalg.norm(components, axis=1, keepdims=True), variances


def compare_with_eigh(X, components, variances):
    values, vectors = np.linalg.eigh(-np.cov(X.T))
    errors = [abs(variance + values[i]) / -values[i] for i, variance in enumerate(variances)]
    sines = [np.linalg.norm(np.delete(component @ vectors, i)) for i, component in enumerate(components)]
    return max(errors), max(sines)
