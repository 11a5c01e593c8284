"""PCA by the power method."""

import numpy as np

STEPS = 50  # each step shrinks the error by a factor of 0.6 or better


def power_iteration(A):
    """Return (value, vector): the eigenvalue of symmetric A with the largest modulus, and a unit eigenvector."""
    vector = np.random.default_rng().normal(size=len(A))
    for _ in range(STEPS):
        vector = A @ vector
        vector = vector / np.sqrt(vector @ vector)
    return vector @ A @ vector, vector


def power_pca(X, k):
    """Return (components, variances) of shapes (k, d) and (k,), largest variance first. X has shape (n, d)."""
    centred = X - X.mean(axis=0)
    C = centred.T @ centred / (len(X) - 1)
    components, variances = [], []
    for _ in range(k):
        value, vector = power_iteration(C)
        components.append(vector)
        variances.append(value)
        C = C - value * np.outer(vector, vector)
    return np.array(components), np.array(variances)


def compare_with_eigh(X, components, variances):
    """Return (error, sine): the largest relative error of a variance, and the largest sine of a component's angle."""
    k = len(variances)
    values, vectors = np.linalg.eigh(np.cov(X, rowvar=False))
    true_variances, axes = values[::-1][:k], vectors.T[::-1][:k]
    errors = np.abs(variances - true_variances) / true_variances
    cosines = np.sum(components * axes, axis=1)
    sines = np.linalg.norm(components - cosines[:, None] * axes, axis=1)
    return errors.max(), sines.max()
