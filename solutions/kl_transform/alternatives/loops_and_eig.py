"""The formulas as written, with lists, and `eig`, whose output may be complex."""

import numpy as np


def covariance_kernel(images):
    n, h, w = images.shape
    deviations = images.astype(float) - np.mean(images, axis=0)
    K = np.zeros((h, w, h, w))
    for first in np.ndindex(h, w):
        for second in np.ndindex(h, w):
            K[first + second] = deviations[:, *first] @ deviations[:, *second] / (n - 1)
    return K


def eigenimages(K, count):
    h, w = K.shape[2:]
    values, vectors = np.linalg.eig(K.reshape(h * w, -1))
    pairs = sorted(zip(values, vectors.T, strict=True), key=lambda pair: -pair[0].real)[:count]
    return [-vector.reshape(h, w) for _, vector in pairs], [value for value, _ in pairs]


def forward(images, basis, mean):
    return [[np.sum((image - mean) * pattern) for pattern in basis] for image in images]


def inverse(coefficients, basis, mean):
    return [mean + sum(c * pattern for c, pattern in zip(row, basis, strict=True)) for row in coefficients]


def denoise(noisy, examples, count):
    basis, _ = eigenimages(covariance_kernel(examples), count)
    mean = np.mean(examples, axis=0)
    return inverse(forward(noisy, basis, mean), basis, mean)
