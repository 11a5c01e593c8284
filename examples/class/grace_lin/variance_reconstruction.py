import numpy as np


def projected_variance(X, direction):
    return (X @ direction).var(ddof=1) / np.linalg.norm(direction) ** 2


def reconstruction_error(X, direction):
    total = np.cov(X, rowvar=False).diagonal().sum()
    return total - projected_variance(X, direction)


def best_line(X):
    vals, vecs = np.linalg.eig(np.cov(X, rowvar=False))
    return X.mean(axis=0), vecs[vals.argmax()]
