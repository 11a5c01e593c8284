"""Other repairs in NumPy: covariance matrices, dropped columns, QR, and random classes."""

import numpy as np


def axes_of(X, k):
    return np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:, :k]


def first_component(X):
    return -axes_of(X, 1)


def variance_shares(X):
    varying = X[:, np.ptp(X, axis=0) > 0]
    values = sorted(np.linalg.eigvals(np.corrcoef(varying.T)), reverse=True)
    return [value / len(values) for value in values] + [0] * (X.shape[1] - len(values))


def eigenbasis(C):
    shift = np.abs(C).sum()
    _, values, rows = np.linalg.svd(C + shift * np.eye(len(C)))
    return values - shift, rows


def deviations(X):
    return np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(X, rowvar=False))[::-1]))


def split_scores(train, test, k):
    return [(rows - train.mean(axis=0)) @ axes_of(train, k) for rows in (train, test)]


def compress(X, k):
    U, s, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return -U[:, :k] * s[:k]


def same_components(A, B):
    return np.allclose(np.abs(np.sum(A * B, axis=1)), 1)


def tall_svd(X):
    V = np.linalg.eigh(X.T @ X)[1][:, ::-1]
    U, R = np.linalg.qr(X @ V)
    return U * np.where(np.diag(R) < 0, -1, 1), np.abs(np.diag(R)), V.T


def circle(n, radius):
    points = radius * np.exp(0.3j - 2j * np.pi * np.arange(n) / n)
    return [(point.real, point.imag) for point in points]


def hidden_classes(n):
    y = np.random.rand(n) < 0.5
    X = np.random.randn(n, 2) * [10, 0.3] + np.outer(y, [0, 3])
    return X @ [[0.6, 0.8], [-0.8, 0.6]] + 20, y
