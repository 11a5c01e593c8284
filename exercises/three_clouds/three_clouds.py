"""Three clouds of points, and what their eigenvalues say. Your predictions go in three_clouds.yaml."""

import numpy as np


def spherical_cloud(n, d, seed):
    """Return n points in d dimensions, with independent standard normal coordinates."""
    raise NotImplementedError


def elongated_cloud(n, direction, stretch, seed):
    """Return n normal points whose standard deviation is `stretch` along the direction, and 1 across it."""
    raise NotImplementedError


def two_clusters(n, direction, distance, seed):
    """Return n points in two spherical clouds, whose centres lie `distance` apart on either side of the origin."""
    raise NotImplementedError


def variance_ratios(X):
    """Return each principal component's share of the variance, largest first."""
    raise NotImplementedError


def effective_dimension(ratios):
    """Return the number of directions that effectively share the variance."""
    raise NotImplementedError
