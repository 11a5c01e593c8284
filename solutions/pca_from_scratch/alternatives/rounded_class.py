"""A class that fixes the signs and rounds to four decimals. The covariance matrix is diagonalised by its SVD."""

import numpy as np


class Analysis:
    def __init__(self, axes, variances):
        self.axes = np.array([axis * np.sign(max(axis, key=abs)) for axis in axes])
        self.variances = variances

    def top(self, k):
        return self.axes[:k].round(4).tolist(), self.variances[:k].round(4).tolist()


def pca_by_covariance(X, k):
    U, variances, _ = np.linalg.svd(np.cov(X.T))
    return Analysis(U.T, variances).top(k)


def pca_by_svd(X, k):
    _, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return Analysis(Vt, s * s / (X.shape[0] - 1)).top(k)


def project(X, components):
    return np.einsum("nd,kd->nk", X - X.mean(axis=0), components).round(4)


def reconstruct(scores, components, mean):
    return np.round(mean + np.einsum("nk,kd->nd", scores, components), 4)
