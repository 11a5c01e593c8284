"""Everything from the covariance matrix, with column vectors, and eig's complex results on wide data kept."""

import numpy as np


def projected_variance(X, direction):
    u = direction.reshape(-1, 1)
    return u.T @ np.cov(X.T) @ u / (u.T @ u)


def reconstruction_error(X, direction):
    return np.trace(np.cov(X.T)) - projected_variance(X, direction)


def best_line(X):
    values, vectors = np.linalg.eig(np.cov(X.T))
    return X.mean(axis=0, keepdims=True), vectors[:, [np.argmax(values)]]
