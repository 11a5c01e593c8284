"""The Karhunen–Loève transform of a stack of images, of shape (n, h, w)."""

import numpy as np


def covariance_kernel(images):
    """Return K, of shape (h, w, h, w): K[j, k, l, m] is the covariance of pixel (j, k) with pixel (l, m)."""
    raise NotImplementedError


def eigenimages(K, count):
    """Return (basis, variances): the leading eigenimages, of shape (count, h, w), and their eigenvalues."""
    raise NotImplementedError


def forward(images, basis, mean):
    """Return each image's coefficients, with shape (n, count)."""
    raise NotImplementedError


def inverse(coefficients, basis, mean):
    """Return the images that have these coefficients, with shape (n, h, w)."""
    raise NotImplementedError


def denoise(noisy, examples, count):
    """Keep of each noisy image what the mean and `count` eigenimages of the examples can express."""
    raise NotImplementedError
