"""Adds the layers one by one, and measures the error and the energy on the pixels."""

import numpy as np


def low_rank(image, k):
    U, s, Vt = np.linalg.svd(np.matrix(image, dtype=float))
    return sum(s[i] * U[:, i] * Vt[i] for i in range(k))


def error(image, k):
    return np.linalg.norm(image - low_rank(image, k), "fro")


def energy(image, k):
    return (np.linalg.norm(low_rank(image, k)) / np.linalg.norm(image)) ** 2


def storage(shape, k):
    return (shape[0] * k + k + k * shape[1]) / np.prod(shape)
