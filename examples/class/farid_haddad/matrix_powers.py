import numpy as np


def matrix_power(A, k):
    return A**k


def spectrum_of_power(A, k):
    return np.linalg.eigvals(A) ** k


def trace_and_determinant(values):
    return np.sum(values), np.product(values)


def is_invertible(values):
    return abs(np.prod(values)) > 1e-10
