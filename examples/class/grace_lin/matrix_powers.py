import numpy as np


def matrix_power(A, k):
    vals, vecs = np.linalg.eig(A)
    return vecs @ np.diag(vals**k) @ vecs.T


def spectrum_of_power(A, k):
    vals, _ = np.linalg.eig(A)
    return vals**k


def trace_and_determinant(values):
    return values.sum(), values.prod()


def is_invertible(values):
    return abs(values).min() > abs(values).max() * 1e-10
