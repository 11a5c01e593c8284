import numpy as np


def matrix_power(A, k):
    if k == 0:
        return np.eye(len(A))
    half = matrix_power(A, k // 2)
    return half @ half @ A if k % 2 else half @ half


def spectrum_of_power(A, k):
    return np.linalg.eigvals(matrix_power(A, k))


def trace_and_determinant(values):
    return np.real(np.add.reduce(values)), np.real(np.multiply.reduce(values))


def is_invertible(values):
    return not (np.abs(values) <= 1e-10 * np.abs(values).max()).any()
