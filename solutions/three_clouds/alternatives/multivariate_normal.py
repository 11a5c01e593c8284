"""Clouds from their covariance matrices, clusters by the toss of a coin, and `eig`."""

import numpy as np


def spherical_cloud(n, d, seed):
    return np.random.default_rng(seed).multivariate_normal(np.zeros(d), np.eye(d), n)


def elongated_cloud(n, direction, stretch, seed):
    covariance = np.eye(len(direction)) + (stretch**2 - 1) * np.outer(direction, direction) / (direction @ direction)
    return np.random.default_rng(seed).multivariate_normal(np.zeros(len(direction)), covariance, n)


def two_clusters(n, direction, distance, seed):
    rng = np.random.default_rng(seed)
    centre = direction * distance / (2 * np.linalg.norm(direction))
    return (rng.choice([-1, 1], (n, 1)) * centre + rng.standard_normal((n, len(direction)))).tolist()


def variance_ratios(X):
    values = sorted(np.linalg.eig(np.cov(X.T, bias=True))[0], reverse=True)
    return [value / sum(values) for value in values]


def effective_dimension(ratios):
    return sum(ratios) ** 2 / sum(ratio * ratio for ratio in ratios)
