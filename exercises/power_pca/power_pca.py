"""PCA by the power method. The statement is in statements.html."""

import numpy as np


def power_iteration(A):
    """Return (value, vector): the eigenvalue of symmetric A with the largest modulus, and a unit eigenvector."""
    raise NotImplementedError


def power_pca(X, k):
    """Return (components, variances) of shapes (k, d) and (k,), largest variance first. X has shape (n, d)."""
    raise NotImplementedError


def compare_with_eigh(X, components, variances):
    """Return (error, sine): the largest relative error of a variance, and the largest sine of a component's angle."""
    raise NotImplementedError
