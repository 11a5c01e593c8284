"""Most variance is least error, part 2."""

import numpy as np


def projected_variance(X, direction):
    """Return the sample variance of the rows of X along a direction of any length."""
    coordinates = centre(X) @ normalise(direction)
    return np.sum(coordinates**2) / (len(X) - 1)


def reconstruction_error(X, direction):
    """Return the squared distances of the rows from the line through their mean, summed and divided by n - 1."""
    points, u = centre(X), normalise(direction)
    residuals = points - np.outer(points @ u, u)
    return np.sum(residuals**2) / (len(X) - 1)


def best_line(X):
    """Return (mean, u): a point and the unit direction of the line with the least reconstruction error."""
    _, vectors = np.linalg.eigh(np.cov(X, rowvar=False))
    return X.mean(axis=0), vectors[:, -1]


def centre(X):
    return X - X.mean(axis=0)


def normalise(direction):
    return direction / np.linalg.norm(direction)
