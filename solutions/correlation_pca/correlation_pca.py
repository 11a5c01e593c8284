"""PCA on standardised features. Samples are rows, and variances divide by n - 1."""

import numpy as np


def standardise(X):
    """Return X with mean 0 and sample variance 1 in each column. A constant column becomes zeros."""
    spread = X.std(axis=0, ddof=1)
    constant = np.ptp(X, axis=0) == 0  # rounding can leave such a column a spread just above 0
    return (X - X.mean(axis=0)) / np.where(constant, np.inf, spread)


def correlation_matrix(X):
    """Return the d × d correlation matrix. A constant feature has zeros in its whole row and column."""
    Z = standardise(X)
    return Z.T @ Z / (len(X) - 1)


def sorted_eigenpairs(R):
    """Return (values, vectors) of a symmetric matrix: descending eigenvalues, and unit eigenvectors in rows."""
    values, vectors = np.linalg.eigh(R)
    order = np.argsort(values)[::-1]
    return values[order], vectors[:, order].T


def principal_scores(X, k):
    """Return the coordinates of the standardised samples along the first k components, of shape (n, k)."""
    # The rows of Vt are the eigenvectors of the correlation matrix. For wide data the SVD finds them far sooner.
    data = standardise(X)
    Vt = np.linalg.svd(data, full_matrices=False)[2]
    return data @ Vt[:k].T
