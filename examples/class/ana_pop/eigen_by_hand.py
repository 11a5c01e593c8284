import numpy as np


def verify(A, values, vectors):
    if not np.allclose(np.sort(values), np.sort(np.linalg.eig(A).eigenvalues)):
        return False
    return all(v.any() and np.allclose(A @ v, value * v) for value, v in zip(values, vectors, strict=False))
