import numpy as np


def power_iteration(A):
    v = np.random.rand(len(A))
    while True:
        w = A @ v / np.linalg.norm(A @ v)
        if np.allclose(w, v):
            return w @ A @ w, w
        v = w


def power_pca(X, k):
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return vectors.T[::-1][:k], values[::-1][:k]


def compare_with_eigh(X, components, variances):
    raise NotImplementedError
