"""The complex solver on AAᵀ, one triplet at a time, with its complex numbers kept."""

import numpy as np


def triplets(A):
    values, vectors = np.linalg.eigh((A + 0j) @ A.T)
    for i in np.argsort(-values.real):
        if values[i].real > 1e-12 * values.real.max():
            sigma = np.sqrt(values[i])
            yield vectors[:, i], sigma, vectors[:, i] @ A / sigma


def thin_svd(A):
    us, sigmas, vs = zip(*triplets(A), strict=True)
    return np.column_stack(us), list(sigmas), np.matrix(vs)


def rank(A):
    return sum(1 for _ in triplets(A))


def condition_number(A):
    sigmas = [sigma for _, sigma, _ in triplets(A)]
    return sigmas[0] / sigmas[-1] if len(sigmas) == min(A.shape) else np.inf
