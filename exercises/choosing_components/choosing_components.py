"""Three ways to choose the number of principal components."""

import numpy as np


def spectrum(X):
    """Return all eigenvalues of the covariance matrix of X, largest first."""
    raise NotImplementedError


def k_by_variance(eigenvalues, threshold):
    """Return the fewest components that hold at least this share of the variance."""
    raise NotImplementedError


def scree_line(eigenvalues, tail):
    """Fit a line to the last `tail` eigenvalues, and return its height at every position."""
    raise NotImplementedError


def k_by_scree(eigenvalues, tail):
    """Return how many eigenvalues, from the first on and before the tail, stand above the scree line."""
    raise NotImplementedError


def k_by_cross_validation(X, y, candidates, folds):
    """Return (k, errors): the best candidate, and each candidate's cross-validated mean squared error."""
    raise NotImplementedError
