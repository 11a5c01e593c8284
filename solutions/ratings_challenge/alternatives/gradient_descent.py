"""Gradient descent on ten factors at once, with predictions rounded to half stars."""

import numpy as np


def predict_ratings(ratings):
    mean = np.nanmean(ratings)
    P, Q = (0.1 * np.random.randn(count, 10) for count in ratings.shape)
    for _ in range(30):
        errors = np.nan_to_num(ratings - mean - P @ Q.T)
        P, Q = P + 0.005 * (errors @ Q - 0.1 * P), Q + 0.005 * (errors.T @ P - 0.1 * Q)
    return np.round(2 * (mean + P @ Q.T)) / 2
