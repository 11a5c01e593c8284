"""The Karhunen–Loève transform of a stack of images, of shape (n, h, w)."""

import numpy as np


def covariance_kernel(images):
    """Return K, of shape (h, w, h, w): K[j, k, l, m] is the covariance of pixel (j, k) with pixel (l, m)."""
    centred = images - images.mean(axis=0)
    return np.tensordot(centred, centred, axes=(0, 0)) / (len(images) - 1)


def eigenimages(K, count):
    """Return (basis, variances): the leading eigenimages, of shape (count, h, w), and their eigenvalues."""
    h, w = K.shape[:2]
    values, vectors = np.linalg.eigh(K.reshape(h * w, h * w))
    leading = np.argsort(values)[::-1][:count]
    rows = vectors[:, leading].T
    return rows.reshape(len(rows), h, w), values[leading]


def forward(images, basis, mean):
    """Return each image's coefficients, with shape (n, count)."""
    mean = mean.astype(float)  # a difference of 8-bit images would wrap round
    return np.einsum("ijk,pjk->ip", images - mean, basis)


def inverse(coefficients, basis, mean):
    """Return the images that have these coefficients, with shape (n, h, w)."""
    return mean + np.einsum("ip,pjk->ijk", coefficients, basis)


def denoise(noisy, examples, count):
    """Keep of each noisy image what the mean and `count` eigenimages of the examples can express."""
    mean = examples.mean(axis=0)
    basis, _ = eigenimages(covariance_kernel(examples), count)
    return inverse(forward(noisy, basis, mean), basis, mean)
