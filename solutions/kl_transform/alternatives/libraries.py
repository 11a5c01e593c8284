"""SciPy's partial eigensolver, and scikit-learn's PCA for denoising."""

import numpy as np
import scipy.linalg
from sklearn.decomposition import PCA


def covariance_kernel(images):
    centred = images - images.mean(axis=0)
    return np.einsum("ijk,ilm->jklm", centred, centred) / (len(images) - 1)


def eigenimages(K, count):
    size = K.shape[0] * K.shape[1]
    values, vectors = scipy.linalg.eigh(K.reshape(size, size), subset_by_index=[size - count, size - 1])
    return vectors.T[::-1].reshape(count, *K.shape[:2]), values[::-1]


def forward(images, basis, mean):
    return np.tensordot(images - mean, basis, axes=([1, 2], [1, 2]))


def inverse(coefficients, basis, mean):
    return np.tensordot(coefficients, basis, axes=1) + mean


def denoise(noisy, examples, count):
    pca = PCA(count).fit(examples.reshape(len(examples), -1))
    return pca.inverse_transform(pca.transform(noisy.reshape(len(noisy), -1))).reshape(noisy.shape)
