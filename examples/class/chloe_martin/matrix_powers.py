import numpy as np


def matrix_power(A, k):
    w, P = np.linalg.eig(A)
    return P @ np.diag(w**k) @ np.linalg.inv(P)


def spectrum_of_power(A, k):
    return np.linalg.eig(A)[0] ** k


def trace_and_determinant(values):
    return sum(values), np.prod(values)


def is_invertible(values):
    return min(abs(values)) > 1e-10 * max(abs(values))
