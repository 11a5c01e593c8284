"""`np.cov` and `eig`, whose results may be complex, sorted as pairs. The SVD is the full one."""

import numpy as np


def pca_by_covariance(X, k):
    values, vectors = np.linalg.eig(np.cov(X, rowvar=False))
    pairs = sorted(zip(np.abs(values), vectors.T, strict=True), key=lambda pair: -pair[0])[:k]
    return [vector for _, vector in pairs], [value for value, _ in pairs]


def pca_by_svd(X, k):
    components = np.linalg.svd(X - np.mean(X, 0))[2][:k]
    return components, np.var(project(X, components), axis=0, ddof=1)


def project(X, components):
    return np.dot(X, components.T) - np.dot(np.mean(X, 0), components.T)


def reconstruct(scores, components, mean):
    return [mean + sum(score * axis for score, axis in zip(row, components, strict=True)) for row in scores]
