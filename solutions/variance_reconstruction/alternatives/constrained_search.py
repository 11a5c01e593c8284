"""No solver: an optimiser looks for the least error among the directions of length 1."""

import numpy as np
from scipy.optimize import minimize


def projected_variance(X, direction):
    return np.var(X @ direction / np.linalg.norm(direction), ddof=1)


def reconstruction_error(X, direction):
    return X.var(axis=0, ddof=1).sum() - projected_variance(X, direction)


def best_line(X):
    unit_length = {"type": "eq", "fun": lambda u: u @ u - 1}
    found = minimize(
        lambda u: reconstruction_error(X, u), np.random.randn(X.shape[1]), constraints=unit_length, tol=1e-10
    )
    return X.mean(axis=0), found.x
