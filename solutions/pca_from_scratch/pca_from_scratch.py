"""PCA by two roads. Samples are rows, and so are components."""

import numpy as np


def pca_by_covariance(X, k):
    """Return (components, variances), of shapes (k, d) and (k,), from the covariance matrix."""
    centred = X - X.mean(axis=0)
    C = centred.T @ centred / (len(X) - 1)
    values, vectors = np.linalg.eigh(C)
    order = np.argsort(values)[::-1][:k]
    return vectors[:, order].T, values[order]


def pca_by_svd(X, k):
    """Return (components, variances), of shapes (k, d) and (k,), from the SVD of the centred data."""
    _, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return Vt[:k], s[:k] ** 2 / (len(X) - 1)


def project(X, components):
    """Centre X and return its coordinates along the components, of shape (n, k)."""
    return (X - X.mean(axis=0)) @ components.T


def reconstruct(scores, components, mean):
    """Return the points that have these scores, of shape (n, d)."""
    return scores @ components + mean
