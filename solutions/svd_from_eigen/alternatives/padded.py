"""NumPy's shapes: min(m, n) singular values, with QR to complete the orthonormal vectors."""

import numpy as np
from scipy.linalg import eigh


def thin_svd(A):
    m, n = A.shape
    if m < n:
        V, s, Ut = thin_svd(A.T)
        return Ut.T, s, V.T
    values, V = eigh(-1.0 * A.T @ A)
    U, R = np.linalg.qr(A @ V)
    return U * np.where(np.diag(R) < 0, -1, 1), np.sqrt(np.abs(values)), V.T


def rank(A):
    s = thin_svd(A)[1]
    return np.sum(s > 1e-6 * s.max())


def condition_number(A):
    s = thin_svd(A)[1]
    return float("inf") if rank(A) < len(s) else max(s) / min(s)
