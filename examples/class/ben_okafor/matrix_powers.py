import numpy as np


def matrix_power(A, k):
    result = np.identity(A.shape[0])
    for _ in range(k):
        result = np.dot(result, A)
    return result


def spectrum_of_power(A, k):
    return [value**k for value in np.linalg.eig(A)[0]]


def trace_and_determinant(values):
    trace = 0
    determinant = 1
    for value in values:
        trace = trace + value
        determinant = determinant * value
    return trace, determinant


def is_invertible(values):
    return 0 not in values
