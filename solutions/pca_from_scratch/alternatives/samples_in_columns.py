"""SciPy's solvers on `np.matrix`, with the samples turned into columns."""

import numpy as np
from scipy import linalg


def centred_columns(X):
    columns = np.matrix(X, dtype=float).T
    columns -= columns.mean(axis=1)
    return columns


def pca_by_covariance(X, k):
    B = centred_columns(X)
    values, vectors = linalg.eig(B * B.T / (B.shape[1] - 1))
    order = np.argsort(-values)[:k]
    return np.matrix(vectors)[:, order].T, values[order].reshape(-1, 1)


def pca_by_svd(X, k):
    U, s, _ = linalg.svd(centred_columns(X) / np.sqrt(len(X) - 1))
    return U.T[:k], np.square(s)[:k]


def project(X, components):
    return (components * centred_columns(X)).T


def reconstruct(scores, components, mean):
    return (np.matrix(components).T * scores.T + np.matrix(mean).T).T
