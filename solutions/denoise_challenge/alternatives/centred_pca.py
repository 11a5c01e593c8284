"""PCA by `eigh`, with as many components as leave no more variance than the noise has."""

import numpy as np


def denoise(noisy, sigma):
    mean = noisy.mean(axis=0)
    values, vectors = np.linalg.eigh(np.cov(noisy, rowvar=False))
    dropped = np.searchsorted(np.cumsum(values), noisy.shape[1] * sigma**2)
    components = vectors[:, dropped:]
    return (noisy - mean) @ components @ components.T + mean
