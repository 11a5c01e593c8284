"""The methods that are marked on the leaderboard. Only the hidden checks may import this file."""

import numpy as np

FACTORS, SVD_ROUNDS, ROUNDS, PENALTY = 3, 5, 10, 2.0


def predictions(ratings):
    """What each method makes of a table, by name."""
    known = ~np.isnan(ratings)
    means = np.nanmean(ratings, axis=1)[:, None] + np.nanmean(ratings, axis=0) - np.nanmean(ratings)
    rest = np.where(known, ratings - means, 0)
    return {
        "Means": means,
        "Repeated SVD": means + _repeated_svd(rest, known),
        "Alternating least squares": means + _alternating(rest, known),
    }


def _repeated_svd(rest, known):
    fit = np.zeros(rest.shape)
    for _ in range(SVD_ROUNDS):
        filled = np.where(known, rest, fit)
        axes = np.linalg.eigh(filled.T @ filled)[1][:, -FACTORS:]  # the leading right singular vectors
        fit = filled @ axes @ axes.T
    return fit


def _alternating(rest, known):
    def ridge(targets, weights, fixed):
        grams = (weights[:, None, :] * fixed.T) @ fixed + PENALTY * np.eye(FACTORS)
        return np.linalg.solve(grams, (targets @ fixed)[..., None])[..., 0]

    products = np.random.default_rng(0).normal(size=(rest.shape[1], FACTORS))
    for _ in range(ROUNDS):
        users = ridge(rest, known, products)
        products = ridge(rest.T, known.T, users)
    return users @ products.T
