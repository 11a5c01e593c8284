"""A shift makes every eigenvalue positive, and then the SVD is the spectral decomposition."""

import numpy as np


def spectral_decomposition(A):
    A = np.matrix(A)
    Q = np.linalg.svd(A + (np.linalg.norm(A) + 1) * np.eye(len(A)))[0]
    return Q, Q.T * A * Q
