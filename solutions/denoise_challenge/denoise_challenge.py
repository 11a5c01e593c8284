"""Drop the singular values that noise alone could give, and shrink the others."""

import numpy as np


def noise_edge(shape, sigma):
    """Return about the largest singular value of a matrix of pure noise."""
    m, n = shape
    return sigma * (np.sqrt(m) + np.sqrt(n))


def denoise(noisy, sigma):
    """Return an estimate of the clean matrix, in the shape of `noisy`."""
    U, s, Vt = np.linalg.svd(noisy, full_matrices=False)
    edge = noise_edge(noisy.shape, sigma)
    kept = np.sqrt(np.maximum(s**2 - edge**2, 0))
    return U * kept @ Vt
