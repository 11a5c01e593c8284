"""The second par, with a full SVD and slices."""

import numpy as np


def denoise(noisy, sigma):
    m, n = np.shape(noisy)
    U, S, Vt = np.linalg.svd(noisy)
    k = int(np.sum(sigma * (m**0.5 + n**0.5) < S))
    return U[:, :k] @ np.diag(S[:k]) @ Vt[:k, :]
