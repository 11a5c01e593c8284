"""Predict the ratings that are missing from a table of users and products."""

import numpy as np


def predict_ratings(ratings):
    """Return a table in the shape of `ratings`, with a prediction wherever that has NaN.

    Each row is a user, and each column a product.
    """
    raise NotImplementedError
