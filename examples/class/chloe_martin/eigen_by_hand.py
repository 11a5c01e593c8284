import numpy as np


def verify(A, values, vectors):
    w, V = np.linalg.eig(A)
    for i, j in zip(np.argsort(values), np.argsort(w), strict=False):
        parallel = np.linalg.matrix_rank([vectors[i], V[:, j]], tol=1e-8) == 1
        if abs(values[i] - w[j]) > 1e-8 or not parallel or not vectors[i].any():
            return False
    return True
