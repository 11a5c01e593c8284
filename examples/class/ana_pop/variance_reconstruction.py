import numpy as np


def projected_variance(X, direction):
    return direction @ np.cov(X.T) @ direction / (direction @ direction)


def reconstruction_error(X, direction):
    # By the theorem, whatever is not kept is lost.
    return X.var(axis=0, ddof=1).sum() - projected_variance(X, direction)


def best_line(X):
    mean = X.mean(axis=0)
    return mean, np.linalg.svd(X - mean).Vh[0]
