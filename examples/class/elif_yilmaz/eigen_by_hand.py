import numpy as np


def verify(A, values, vectors):
    eigenvalues = np.linalg.eig(A)[0]
    complete = np.allclose(sorted(eigenvalues), sorted(values))
    independent = np.linalg.matrix_rank(vectors) == len(A)
    return complete and independent and np.allclose(vectors.dot(A.T), np.diag(values).dot(vectors))


print(verify(np.array([[4, 1], [2, 3]]), np.array([5, 2]), np.array([[1, 1], [-1, 2]])))
