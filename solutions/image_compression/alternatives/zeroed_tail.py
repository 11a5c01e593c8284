"""The full SVD with the tail of Σ set to zero, as lists and numbers rounded to four decimals."""

import numpy as np
from scipy import linalg


def low_rank(image, k):
    U, s, Vt = linalg.svd(image.astype(float))
    s[k:] = 0
    return (U @ linalg.diagsvd(s, *image.shape) @ Vt).round(4).tolist()


def error(image, k):
    return round(sum(value**2 for value in linalg.svdvals(image.astype(float))[k:]) ** 0.5, 4)


def energy(image, k):
    running = np.cumsum(linalg.svdvals(image.astype(float)) ** 2)
    return round(running[k - 1] / running[-1], 4)


def storage(shape, k):
    return round(k * (sum(shape) + 1) / shape[0] / shape[1], 4)
