"""All components at once, kept orthonormal by QR, from a private seeded generator."""

import numpy as np
from sklearn.decomposition import PCA


def leading(A, k):
    Q = np.random.RandomState(0).normal(size=(len(A), k))
    for _ in range(40):
        Q, _ = np.linalg.qr(A @ Q)
    return np.diag(Q.T @ A @ Q), Q


def power_iteration(A):
    return leading(A, 1)


def power_pca(X, k):
    variances, Q = leading(np.cov(X.T), k)
    return Q.T, variances


def compare_with_eigh(X, components, variances):
    pca = PCA(len(components)).fit(X)
    cosines = np.einsum("ij,ij->i", components, pca.components_)
    return np.array([np.abs(variances / pca.explained_variance_ - 1).max(), np.sqrt(1 - min(1, min(cosines**2)))])
