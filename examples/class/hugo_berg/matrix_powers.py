import numpy as np


def matrix_power(A, k):
    raise NotImplementedError


def spectrum_of_power(A, k):
    raise NotImplementedError


def trace_and_determinant(values):
    return np.sum(values), np.prod(values)


def is_invertible(values):
    # ran out of time, sorry
    raise NotImplementedError
