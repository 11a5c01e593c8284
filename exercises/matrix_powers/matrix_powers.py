"""Powers of a matrix, part 2. The statement is in statements.html."""

import numpy as np


def matrix_power(A, k):
    """Return the k-th power of a diagonalisable matrix, for an integer k >= 0."""
    raise NotImplementedError


def spectrum_of_power(A, k):
    """Return all n eigenvalues of the k-th power of A, with repeats, in any order."""
    raise NotImplementedError


def trace_and_determinant(values):
    """Return (trace, determinant) of a real matrix with these eigenvalues."""
    raise NotImplementedError


def is_invertible(values):
    """Return whether a matrix with these eigenvalues is invertible. See the statement for what counts as zero."""
    raise NotImplementedError
