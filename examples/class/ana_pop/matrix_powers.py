import numpy as np


def matrix_power(A, k):
    spectrum, basis = np.linalg.eig(A)
    return np.real((basis * spectrum**k) @ np.linalg.inv(basis))


def spectrum_of_power(A, k):
    return np.power(np.linalg.eigvals(A), k)


def trace_and_determinant(values):
    return values.sum().real, values.prod().real


def is_invertible(values):
    sizes = np.sort(np.abs(values))
    return sizes[0] > 1e-10 * sizes[-1]
