"""Compress a grey image by keeping the first k layers of its SVD."""

import numpy as np


def low_rank(image, k):
    """Return the sum of the first k layers, as floats."""
    U, s, Vt = np.linalg.svd(image, full_matrices=False)
    return U[:, :k] @ np.diag(s[:k]) @ Vt[:k]


def error(image, k):
    """Return the Frobenius norm of the image minus its first k layers."""
    left_out = np.linalg.svd(image, compute_uv=False)[k:]
    return np.sqrt(np.sum(left_out**2))  # Eckart–Young


def energy(image, k):
    """Return the share of the sum of squared singular values that the first k hold."""
    squares = np.linalg.svd(image, compute_uv=False) ** 2
    return squares[:k].sum() / squares.sum()


def storage(shape, k):
    """Return how many numbers k layers take, as a share of the pixels of an image of this shape."""
    m, n = shape
    return k * (m + n + 1) / (m * n)
