import numpy as np


def matrix_power(A, k):
    eigenvalues, S = np.linalg.eig(A)
    return S.dot(np.diag(eigenvalues**k)).dot(np.linalg.inv(S)).real


def spectrum_of_power(A, k):
    eigenvalues = np.linalg.eigvals(A)
    return eigenvalues**k


def trace_and_determinant(values):
    return np.sum(values), np.prod(values)


def is_invertible(values):
    biggest = np.max(np.abs(values))
    return all(abs(value) > biggest * 1e-10 for value in values)


print("Fibonacci:", [round(matrix_power(np.array([[1, 1], [1, 0]]), k)[0, 1]) for k in range(10)])
