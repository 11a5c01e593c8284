"""Eigenvalues by hand, part 2."""

import numpy as np


def verify(A, values, vectors):
    """Return True if these are all the eigenvalues of A, and row i of `vectors` is an eigenvector for values[i]."""
    true_values, columns = np.linalg.eig(A)
    claimed, true = np.argsort(values), np.argsort(true_values)
    same_values = np.allclose(values[claimed], true_values[true])
    return same_values and all(map(is_multiple, vectors[claimed], columns.T[true]))


def is_multiple(vector, unit):
    length = np.linalg.norm(vector)
    return length > 0 and np.isclose(abs(vector @ unit), length)
