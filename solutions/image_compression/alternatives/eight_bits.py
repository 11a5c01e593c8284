"""Projects onto eigenvectors of AᵀA, and returns a picture that is ready to save: clipped, rounded, 8-bit."""

import numpy as np


def approximation(image, k):
    A = image.astype(float)
    V = np.linalg.eigh(A.T @ A)[1][:, -k:]
    return A @ V @ V.T


def low_rank(image, k):
    return np.clip(np.rint(approximation(image, k)), 0, 255).astype(np.uint8)


def error(image, k):
    return np.sqrt(abs(np.sum(image.astype(float) ** 2) - np.sum(approximation(image, k) ** 2)))


def energy(image, k):
    return 1 - error(image, k) ** 2 / np.sum(image.astype(float) ** 2)


def storage(shape, k):
    rows, columns = shape
    return k / columns + k / rows + k / (rows * columns)
