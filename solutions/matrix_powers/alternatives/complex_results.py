"""SciPy's always complex eigenvalues, left complex; a solve in place of the inverse; np.matrix and a column."""

import numpy as np
from scipy import linalg


def matrix_power(A, k):
    values, vectors = linalg.eig(A)
    return np.asmatrix(linalg.solve(vectors.T, (vectors * values**k).T).T)


def spectrum_of_power(A, k):
    return np.sort_complex(linalg.eigvals(A) ** k).reshape(-1, 1)


def trace_and_determinant(values):
    D = np.diag(values)
    return np.array([np.trace(D), np.linalg.det(D)])


def is_invertible(values):
    return np.all(abs(values) > abs(values).max() / 1e10)
