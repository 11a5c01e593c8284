"""The spectral theorem: A = Q Λ Qᵀ for a symmetric A."""

import numpy as np


def spectral_decomposition(A):
    """Return (Q, Lambda): orthonormal eigenvectors in columns, and a diagonal matrix of descending eigenvalues."""
    raise NotImplementedError
