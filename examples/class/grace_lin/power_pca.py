import numpy as np


def power_iteration(A):
    vec = np.random.uniform(-1, 1, len(A))
    for _ in range(50):
        vec = A @ vec
        vec /= np.linalg.norm(vec)
    return vec @ (A @ vec), vec


def power_pca(X, k):
    cov = X.T @ X / (len(X) - 1)
    vecs, vals = [], []
    for _ in range(k):
        val, vec = power_iteration(cov)
        cov -= val * np.outer(vec, vec)
        vecs += [vec]
        vals += [val]
    return np.array(vecs), np.array(vals)


def compare_with_eigh(X, components, variances):
    vals, vecs = np.linalg.eigh(np.cov(X, rowvar=False))
    k = len(variances)
    cosines = (components * vecs.T[::-1][:k]).sum(axis=1)
    return abs(variances - vals[::-1][:k]).max(), np.sqrt(abs(1 - cosines**2)).max()
