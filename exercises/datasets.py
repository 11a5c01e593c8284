"""Inputs for checks, built backwards from the answer, so that a check needn't solve the exercise to know it."""

import numpy as np


def orthonormal_rows(rng, rows, columns=None):
    """Random rows of length 1, orthogonal to each other. Without `columns`, a square matrix."""
    return np.linalg.qr(rng.normal(size=(columns or rows, rows)))[0].T


def symmetric(rng, eigenvalues):
    """Return (A, vectors): A is exactly symmetric, and row i of `vectors` is a unit eigenvector for eigenvalue i."""
    vectors = orthonormal_rows(rng, len(eigenvalues))
    A = (vectors.T * eigenvalues) @ vectors
    return (A + A.T) / 2, vectors


def similar(rng, B):
    """A matrix with the eigenvalues of B, in a skewed but well-conditioned basis. It is not symmetric."""
    n = len(B)
    basis = (orthonormal_rows(rng, n) * np.linspace(1, 3, n)) @ orthonormal_rows(rng, n)
    return basis @ B @ np.linalg.inv(basis)


def cloud(rng, spectrum, samples, offset=3.0):
    """Return (X, axes): the sample variance of X along row i of `axes` is exactly `spectrum[i]`.

    X has one feature for each entry of `spectrum`, which may hold zeros, and needs more samples than it has entries
    that aren't zero. Each feature's mean lies between `offset` and twice that from zero, on either side.
    """
    spectrum = np.asarray(spectrum, dtype=float)
    axes = orthonormal_rows(rng, len(spectrum))
    used = spectrum > 0
    if samples <= used.sum():
        raise ValueError(f"{samples} samples can't vary in {used.sum()} directions")
    noise = rng.normal(size=(samples, used.sum()))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(spectrum[used] * (samples - 1))
    mean = offset * rng.uniform(1, 2, len(spectrum)) * rng.choice([-1, 1], len(spectrum))
    return scores @ axes[used] + mean, axes


def unsorted_cloud(rng, spectrum, samples, offset=3.0):
    """A cloud for whose covariance matrix `np.linalg.eig` puts the largest eigenvalue neither first nor last.

    On most data it happens to come first, which hides code that never sorts. Needs at least three features.
    """
    for _ in range(10_000):
        X, axes = cloud(rng, spectrum, samples, offset)
        if 0 < np.argmax(np.linalg.eig(np.cov(X.T))[0].real) < len(spectrum) - 1:
            return X, axes
    raise ValueError(f"eig keeps the spectrum {spectrum} in order; bring its two largest entries closer")


def demanding_clouds(rng):
    """Yield (X, axes, spectrum) on which added epsilons, absolute thresholds, rounding and fixed sizes show."""
    for spectrum, samples, offset in [
        ([5e-14, 2e-14, 1e-14], 8, 3e-7),  # very small units
        ([1e4, 10, 1e-3], 4, 3),  # very unequal variances, and the fewest samples
        (np.arange(12, 0, -1), 250, 100),  # many samples and features, far from the origin
    ]:
        spectrum = rng.uniform(1, 2) * np.array(spectrum)
        yield *cloud(rng, spectrum, samples, offset), spectrum
