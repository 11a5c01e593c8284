"""Sorted pairs with a fixed sign, as lists rounded to four decimals."""

import numpy as np


def spectral_decomposition(A):
    values, vectors = np.linalg.eigh(A)
    pairs = sorted(zip(values, vectors.T, strict=True), key=lambda pair: pair[0], reverse=True)
    Q = np.column_stack([vector * np.sign(max(vector, key=abs)) for _, vector in pairs])
    return [Q.round(4).tolist(), np.diag([value for value, _ in pairs]).round(4).tolist()]
