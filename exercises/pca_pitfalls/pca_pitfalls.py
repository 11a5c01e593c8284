"""Eight functions with one fault each, and two data sets to build."""

import numpy as np


def first_component(X):
    """Return the unit direction in which X varies most."""
    _, _, components = np.linalg.svd(X, full_matrices=False)
    return components[0]


def variance_shares(X):
    """Return each component's share of the variance, whatever the units of the features."""
    centred = X - X.mean(axis=0)
    values = np.linalg.eigvalsh(centred.T @ centred)[::-1]
    return values / values.sum()


def eigenbasis(C):
    """Return (values, vectors) of a symmetric matrix: largest first, with orthonormal rows."""
    values, vectors = np.linalg.eig(C)
    order = np.argsort(-values)
    return values[order], vectors[:, order].T


def deviations(X):
    """Return the standard deviation along each component, largest first."""
    variances = np.linalg.eigvalsh(np.cov(X, rowvar=False))[::-1]
    return np.sqrt(variances)


def split_scores(train, test, k):
    """Return (train_scores, test_scores) on k components, for a fair test of a model."""
    known = np.vstack([train, test])
    mean = known.mean(axis=0)
    axes = np.linalg.svd(known - mean, full_matrices=False)[2][:k]
    return (train - mean) @ axes.T, (test - mean) @ axes.T


def compress(X, k):
    """Return the samples' coordinates along the first k components."""
    centred = X - X.mean(axis=0)
    components = np.linalg.svd(centred, full_matrices=False)[2][:k]
    return centred[:, np.abs(components).argmax(axis=1)]


def same_components(A, B):
    """Say whether the unit rows of A and B are the same components, in the same order."""
    return np.allclose(A, B)


def tall_svd(X):
    """Return (U, s, Vt) for a matrix with many more rows than columns. U has the shape of X."""
    U, s, Vt = np.linalg.svd(X)
    return U, s, Vt


def circle(n, radius):
    """Return n evenly spaced points on a circle about the origin."""
    raise NotImplementedError


def hidden_classes(n):
    """Return (X, y): n points in the plane, in two classes that only the second component tells apart."""
    raise NotImplementedError
