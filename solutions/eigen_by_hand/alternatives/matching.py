"""SciPy's complex eigenvalues, each matched with the nearest claim, and loose tolerances."""

import numpy as np
from scipy.linalg import eig


def verify(A, values, vectors):
    true_values, true_vectors = eig(A)
    for i, value in enumerate(true_values):
        j = np.argmin(abs(values - value))
        unit = vectors[j] / np.linalg.norm(vectors[j])
        distance = min(np.linalg.norm(unit - true_vectors[:, i]), np.linalg.norm(unit + true_vectors[:, i]))
        if not (abs(values[j] - value) < 0.01 and distance < 0.01):
            return 0
    return 1
