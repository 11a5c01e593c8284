import numpy as np
from linalg_tools import unit


def verify(A, values, vectors):
    true_values, true_vectors = np.linalg.eig(A)
    for value, vector in zip(true_values, true_vectors.T, strict=False):
        mine = np.flatnonzero(np.isclose(values, value))
        if len(mine) != 1 or not np.isclose(abs(unit(vectors[mine[0]]) @ vector), 1):
            return False
    return True
