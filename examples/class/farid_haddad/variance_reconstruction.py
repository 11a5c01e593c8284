import numpy as np


def projected_variance(X, direction):
    X -= X.mean(axis=0)
    return sum((X @ direction) ** 2) / (len(X) - 1) / sum(direction**2)


def reconstruction_error(X, direction):
    u = direction / np.linalg.norm(direction)
    X = X - X.mean(axis=0)
    return np.sum((X - (X @ u) * u) ** 2) / (len(X) - 1)


def best_line(X):
    return X.mean(axis=0), np.linalg.eigh(np.cov(X.T))[1][:, 0]
