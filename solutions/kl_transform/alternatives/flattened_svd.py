"""Flattened images, `np.cov`, the SVD, and the small Gram matrix for denoising."""

import numpy as np


def flat(stack):
    return stack.reshape(len(stack), -1)


def covariance_kernel(images):
    return np.cov(flat(images), rowvar=False).reshape(images.shape[1:] * 2)


def eigenimages(K, count):
    h, w = K.shape[:2]
    _, strengths, rows = np.linalg.svd(K.reshape(h * w, h * w))
    return rows[:count].reshape(count, h, w), strengths[:count]


def forward(images, basis, mean):
    return np.linalg.lstsq(flat(basis).T, flat(images - mean).T)[0].T


def inverse(coefficients, basis, mean):
    return (coefficients @ flat(basis)).reshape(-1, *mean.shape) + mean


def denoise(noisy, examples, count):
    mean = flat(examples).mean(axis=0)
    centred = flat(examples) - mean
    values, vectors = np.linalg.eigh(centred @ centred.T)
    axes = centred.T @ vectors[:, -count:] / np.sqrt(values[-count:])
    return ((flat(noisy) - mean) @ axes @ axes.T + mean).reshape(noisy.shape)
