"""Three clouds of points, and what their eigenvalues say."""

import numpy as np


def unit(direction):
    """The vector of length 1 along a direction."""
    return direction / np.linalg.norm(direction)


def spherical_cloud(n, d, seed):
    """Return n points in d dimensions, with independent standard normal coordinates."""
    return np.random.default_rng(seed).normal(size=(n, d))


def elongated_cloud(n, direction, stretch, seed):
    """Return n normal points whose standard deviation is `stretch` along the direction, and 1 across it."""
    u = unit(direction)
    points = spherical_cloud(n, len(u), seed)
    return points + (stretch - 1) * np.outer(points @ u, u)


def two_clusters(n, direction, distance, seed):
    """Return n points in two spherical clouds, whose centres lie `distance` apart on either side of the origin."""
    centre = distance / 2 * unit(direction)
    return spherical_cloud(n, len(centre), seed) + np.repeat([centre, -centre], n // 2, axis=0)


def variance_ratios(X):
    """Return each principal component's share of the variance, largest first."""
    centred = X - X.mean(axis=0)
    values = np.linalg.eigvalsh(centred.T @ centred)[::-1]
    return values / values.sum()


def effective_dimension(ratios):
    """Return the number of directions that effectively share the variance."""
    return 1 / np.sum(ratios**2)
