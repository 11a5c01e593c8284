import numpy as np


def verify(A, values, vectors):
    for i in range(len(values)):
        left = np.dot(A, vectors[i])
        right = values[i] * vectors[i]
        if not np.allclose(left, right):
            return False
    return True
