"""Take no notice of sigma: cut where the singular values drop most."""

import numpy as np


def denoise(noisy, sigma):
    U, S, Vt = np.linalg.svd(noisy, full_matrices=False)
    rank = np.argmax(S[:-1] - S[1:]) + 1
    return (U[:, :rank] * S[:rank]).dot(Vt[:rank])
