"""The SVD from the eigenvectors of AᵀA. A singular value counts as zero unless it is above 1e-6 of the largest."""

import numpy as np


def thin_svd(A):
    """Return (U, s, Vt), of shapes (m, r), (r,) and (r, n), where r is the rank and s descends."""
    raise NotImplementedError


def rank(A):
    """Return the number of singular values that don't count as zero."""
    raise NotImplementedError


def condition_number(A):
    """Return the largest singular value over the smallest, or np.inf if the rank is below min(m, n)."""
    raise NotImplementedError
