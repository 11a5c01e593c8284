"""The global generator, a stretched axis turned into place, and scikit-learn."""

import numpy as np
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA


def spherical_cloud(n, d, seed):
    np.random.seed(seed)
    return np.random.randn(d, n).T


def elongated_cloud(n, direction, stretch, seed):
    points = spherical_cloud(n, len(direction), seed)
    points[:, 0] *= stretch
    return points @ np.linalg.svd([direction])[2]


def two_clusters(n, direction, distance, seed):
    u = direction / np.sqrt(np.sum(direction**2))
    return make_blobs(n, centers=np.outer([-0.5, 0.5], distance * u), random_state=seed)[0]


def variance_ratios(X):
    return PCA().fit(X).explained_variance_ratio_


def effective_dimension(ratios):
    return np.linalg.norm(ratios) ** -2
