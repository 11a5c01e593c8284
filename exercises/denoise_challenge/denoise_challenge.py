"""Recover a matrix of low rank from a noisy copy."""

import numpy as np


def denoise(noisy, sigma):
    """Return an estimate of the clean matrix, in the shape of `noisy`.

    Each entry of `noisy` carries independent normal noise with standard deviation `sigma`.
    """
    raise NotImplementedError
