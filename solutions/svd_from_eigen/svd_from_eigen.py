"""The SVD from the eigenvectors of AᵀA. A singular value counts as zero unless it is above 1e-6 of the largest."""

import numpy as np


def right_singular_pairs(A):
    """The singular values that don't count as zero, descending, and their vectors v in columns."""
    A = A.astype(float)  # products of integers can wrap round
    values, vectors = np.linalg.eigh(A.T @ A)
    values, vectors = values[::-1], vectors[:, ::-1]
    s = np.sqrt(np.maximum(values, 0))  # rounding can leave a zero slightly negative
    kept = s > 1e-6 * s[0]
    return s[kept], vectors[:, kept]


def thin_svd(A):
    """Return (U, s, Vt), of shapes (m, r), (r,) and (r, n), where r is the rank and s descends."""
    s, V = right_singular_pairs(A)
    U = A @ V / s  # made from V, so that the signs match
    return U, s, V.T


def rank(A):
    """Return the number of singular values that don't count as zero."""
    return len(right_singular_pairs(A)[0])


def condition_number(A):
    """Return the largest singular value over the smallest, or np.inf if the rank is below min(m, n)."""
    s, _ = right_singular_pairs(A)
    return s[0] / s[-1] if len(s) == min(A.shape) else np.inf
