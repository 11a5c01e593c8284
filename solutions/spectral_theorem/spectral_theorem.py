"""The spectral theorem: A = Q Λ Qᵀ for a symmetric A."""

import numpy as np


def spectral_decomposition(A):
    """Return (Q, Lambda): orthonormal eigenvectors in columns, and a diagonal matrix of descending eigenvalues."""
    # Unlike eig, eigh chooses orthogonal eigenvectors for a repeated eigenvalue.
    values, vectors = np.linalg.eigh(A)
    order = np.argsort(values)[::-1]
    return vectors[:, order], np.diag(values[order])
