"""Take out the users' and the products' means, and fit a few factors to the rest by alternating least squares."""

import numpy as np

FACTORS, ROUNDS, PENALTY = 3, 10, 2.0


def from_means(ratings):
    """Return the table that the means alone predict."""
    return np.nanmean(ratings, axis=1)[:, None] + np.nanmean(ratings, axis=0) - np.nanmean(ratings)


def best_factors(rest, known, others):
    """Return the factors that fit each row's known entries best, while the columns' factors stay as they are."""
    grams = (known[:, None, :] * others.T) @ others + PENALTY * np.eye(FACTORS)
    return np.linalg.solve(grams, (rest @ others)[..., None]).squeeze()


def predict_ratings(ratings):
    """Return a table in the shape of `ratings`, with a prediction wherever that has NaN."""
    known, means = ~np.isnan(ratings), from_means(ratings)
    rest = np.where(known, ratings - means, 0)
    products = np.random.default_rng(0).normal(size=(ratings.shape[1], FACTORS))
    for _ in range(ROUNDS):
        users = best_factors(rest, known, products)
        products = best_factors(rest.T, known.T, users)
    return means + users @ products.T
