"""Powers by squaring, the spectrum from the power itself, and plain Python for the rest."""

import math

import numpy as np


def matrix_power(A, k):
    result, square = np.eye(len(A)), A.astype(float)
    while k:
        if k % 2:
            result = result @ square
        square, k = square @ square, k // 2
    return result


def spectrum_of_power(A, k):
    return list(np.linalg.eig(np.linalg.matrix_power(1.0 * A, k))[0])


def trace_and_determinant(values):
    return [sum(values.tolist()), math.prod(values.tolist())]


def is_invertible(values):
    limit = 1e-10 * max(abs(value) for value in values)
    return not any(abs(value) <= limit for value in values)
