"""Fill the gaps with the products' means, and again and again with the best table of rank 5."""

import numpy as np


def predict_ratings(ratings):
    gaps = np.isnan(ratings)
    filled = np.where(gaps, np.nanmean(ratings, axis=0), ratings)
    for _ in range(3):
        U, S, Vt = np.linalg.svd(filled, full_matrices=False)
        filled[gaps] = (U[:, :5] @ np.diag(S[:5]) @ Vt[:5])[gaps]
    return np.clip(filled, 0.5, 5)
