"""SciPy's SVD on the image as it comes. For 8-bit pixels SciPy works in single precision."""

import numpy as np
from scipy.linalg import svd


def low_rank(image, k):
    U, s, Vt = svd(image, full_matrices=False)
    return np.clip(U[:, :k] * s[:k] @ Vt[:k], 0, 255)


def error(image, k):
    return np.linalg.norm(svd(image, compute_uv=False)[k:])


def energy(image, k):
    s = svd(image, compute_uv=False)
    return s[:k] @ s[:k] / (s @ s)


def storage(shape, k):
    return k * (shape[0] + shape[1] + 1) / (shape[0] * shape[1])
