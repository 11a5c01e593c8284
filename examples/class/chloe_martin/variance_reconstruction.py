import numpy as np


def projected_variance(X, direction):
    return np.var(X @ direction / np.linalg.norm(direction), ddof=1)


def reconstruction_error(X, direction):
    P = np.outer(direction, direction) / (direction @ direction)
    Y = X - X.mean(0)
    return np.linalg.norm(Y - Y @ P) ** 2 / (len(X) - 1)


def best_line(X):
    w, V = np.linalg.eigh(np.cov(X, rowvar=False))
    return X.mean(0), V[:, w.argmax()]
