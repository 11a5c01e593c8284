"""Alternating least squares in loops, with a slight penalty and only the overall mean taken out."""

import numpy as np


def predict_ratings(ratings):
    mean = np.nanmean(ratings)
    P, Q = (0.1 * np.random.randn(count, 3) for count in ratings.shape)
    for _ in range(3):
        for table, own, other in [(ratings, P, Q), (ratings.T, Q, P)]:
            for i, row in enumerate(table):
                seen = ~np.isnan(row)
                A = other[seen]
                own[i] = np.linalg.solve(A.T @ A + 0.1 * np.eye(3), A.T @ (row[seen] - mean))
    return (mean + P @ Q.T).tolist()
