"""One point at a time, the SVD for the line, and lists with a rounded direction."""

import statistics

import numpy as np
import scipy.linalg


def projected_variance(X, direction):
    return statistics.variance(float(np.dot(row, direction) / np.linalg.norm(direction)) for row in X)


def reconstruction_error(X, direction):
    mean, total = sum(X) / len(X), 0
    for row in X:
        nearest = mean + np.dot(row - mean, direction) / np.dot(direction, direction) * direction
        total += np.linalg.norm(row - nearest) ** 2
    return total / (len(X) - 1)


def best_line(X):
    mean = sum(X) / len(X)
    return [mean.tolist(), (-scipy.linalg.svd(X - mean)[2][0]).round(4).tolist()]
