"""PCA by two roads. Samples are rows, and so are components."""

import numpy as np


def pca_by_covariance(X, k):
    """Return (components, variances), of shapes (k, d) and (k,), from the covariance matrix."""
    raise NotImplementedError


def pca_by_svd(X, k):
    """Return (components, variances), of shapes (k, d) and (k,), from the SVD of the centred data."""
    raise NotImplementedError


def project(X, components):
    """Centre X and return its coordinates along the components, of shape (n, k)."""
    raise NotImplementedError


def reconstruct(scores, components, mean):
    """Return the points that have these scores, of shape (n, d)."""
    raise NotImplementedError
