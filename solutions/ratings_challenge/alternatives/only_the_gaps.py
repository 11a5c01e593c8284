"""One SVD of what the means leave, with NaN wherever no prediction is asked for."""

import numpy as np


def predict_ratings(ratings):
    gaps = np.isnan(ratings)
    means = np.nanmean(ratings, axis=1, keepdims=True) + np.nanmean(ratings, axis=0) - np.nanmean(ratings)
    U, s, Vt = np.linalg.svd(np.nan_to_num(ratings - means), full_matrices=False)
    return np.where(gaps, means + U[:, :3] * s[:3] @ Vt[:3], np.nan)
