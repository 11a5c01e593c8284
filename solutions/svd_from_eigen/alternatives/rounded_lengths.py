"""Singular values as the lengths of the vectors A v, and results as lists rounded to four decimals."""

import numpy as np


def singular_values(A):
    return np.sort(np.linalg.norm(A @ np.linalg.eigh(1.0 * A.T @ A)[1], axis=0))[::-1][: min(A.shape)]


def rank(A):
    s = singular_values(A)
    return int(np.count_nonzero(s > s[0] / 1e6))


def thin_svd(A):
    r = rank(A)
    V = np.fliplr(np.linalg.eigh(1.0 * A.T @ A)[1])[:, :r]
    U = A @ V / np.linalg.norm(A @ V, axis=0)
    return [part.round(4).tolist() for part in (U, singular_values(A)[:r], V.T)]


def condition_number(A):
    s = singular_values(A)
    return round(s[0] / s[-1], 4) if rank(A) == len(s) else np.inf
