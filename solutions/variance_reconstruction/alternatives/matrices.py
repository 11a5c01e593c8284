"""np.matrix, a projector, and SciPy's always complex eigenvalues; the divisor of C doesn't affect the line."""

import numpy as np
import scipy.linalg


def projected_variance(X, direction):
    return np.var(X @ direction, ddof=1) / (direction @ direction)


def reconstruction_error(X, direction):
    u = np.asmatrix(direction).T
    off_the_line = np.asmatrix(X) * (np.eye(len(u)) - u * u.T / (u.T * u))
    return off_the_line.var(axis=0, ddof=1).sum()


def best_line(X):
    values, vectors = scipy.linalg.eig(np.cov(X.T, bias=True))
    return np.asmatrix(X).mean(axis=0), vectors.T[np.argsort(-values.real)][0]
