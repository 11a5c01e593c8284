"""Powers of a matrix, part 2."""

import numpy as np

ZERO = 1e-10  # of the largest modulus


def matrix_power(A, k):
    """Return the k-th power of a diagonalisable matrix, for an integer k >= 0."""
    values, V = np.linalg.eig(A)
    # Conjugate eigenvalues cancel each other's imaginary parts, but only in the finished product.
    return (V @ np.diag(values**k) @ np.linalg.inv(V)).real


def spectrum_of_power(A, k):
    """Return all n eigenvalues of the k-th power of A, with repeats, in any order."""
    return np.linalg.eigvals(A) ** k


def trace_and_determinant(values):
    """Return (trace, determinant) of a real matrix with these eigenvalues."""
    values = values.astype(complex)  # a product of integers can wrap round
    return np.sum(values).real, np.prod(values).real


def is_invertible(values):
    """Return whether a matrix with these eigenvalues is invertible."""
    moduli = np.abs(values)
    return bool(moduli.min() > ZERO * moduli.max())
