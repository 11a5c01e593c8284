"""PCA on standardised features. Samples are rows, and variances divide by n - 1."""

import numpy as np


def standardise(X):
    """Return X with mean 0 and sample variance 1 in each column. A constant column becomes zeros."""
    raise NotImplementedError


def correlation_matrix(X):
    """Return the d × d correlation matrix. A constant feature has zeros in its whole row and column."""
    raise NotImplementedError


def sorted_eigenpairs(R):
    """Return (values, vectors) of a symmetric matrix: descending eigenvalues, and unit eigenvectors in rows."""
    raise NotImplementedError


def principal_scores(X, k):
    """Return the coordinates of the standardised samples along the first k components, of shape (n, k)."""
    raise NotImplementedError
