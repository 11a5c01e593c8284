"""Eight repaired functions, and two data sets that defeat PCA."""

import numpy as np


def first_component(X):
    """Return the unit direction in which X varies most."""
    _, _, components = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return components[0]


def variance_shares(X):
    """Return each component's share of the variance, whatever the units of the features."""
    spread = X.std(axis=0)
    varies = X.max(axis=0) > X.min(axis=0)  # rounding can leave a constant feature a spread of 1e-17
    scaled = (X - X.mean(axis=0)) / np.where(varies, spread, 1)
    values = np.linalg.eigvalsh(scaled.T @ scaled)[::-1]
    return values / values.sum()


def eigenbasis(C):
    """Return (values, vectors) of a symmetric matrix: largest first, with orthonormal rows."""
    values, vectors = np.linalg.eigh(C)
    order = np.argsort(-values)
    return values[order], vectors[:, order].T


def deviations(X):
    """Return the standard deviation along each component, largest first."""
    variances = np.linalg.eigvalsh(np.cov(X, rowvar=False))[::-1]
    # Rounding can leave a variance of zero slightly negative.
    return np.sqrt(np.maximum(variances, 0))


def split_scores(train, test, k):
    """Return (train_scores, test_scores) on k components, for a fair test of a model."""
    mean = train.mean(axis=0)
    axes = np.linalg.svd(train - mean, full_matrices=False)[2][:k]
    return (train - mean) @ axes.T, (test - mean) @ axes.T


def compress(X, k):
    """Return the samples' coordinates along the first k components."""
    centred = X - X.mean(axis=0)
    components = np.linalg.svd(centred, full_matrices=False)[2][:k]
    return centred @ components.T


def same_components(A, B):
    """Say whether the unit rows of A and B are the same components, in the same order."""
    return all(np.allclose(a, b) or np.allclose(a, -b) for a, b in zip(A, B, strict=True))


def tall_svd(X):
    """Return (U, s, Vt) for a matrix with many more rows than columns. U has the shape of X."""
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return U, s, Vt


def circle(n, radius):
    """Return n evenly spaced points on a circle about the origin."""
    angles = np.linspace(0, 2 * np.pi, n, endpoint=False)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def hidden_classes(n):
    """Return (X, y): n points in the plane, in two classes that only the second component tells apart."""
    y = np.arange(n) % 2
    along = np.linspace(-5, 5, n)
    return np.column_stack([along, y]), y
