"""The Lanczos method, with each new vector made orthogonal to all the earlier ones."""

import numpy as np

TOLERANCE = 1e-3


def best_pairs(basis, products, k):
    """Return the best (values, vectors) within the span of the basis, and the length of each residual."""
    values, weights = np.linalg.eigh(basis @ products.T)
    leading = np.argsort(-np.abs(values))[:k]
    values, weights = values[leading], weights[:, leading].T
    vectors = weights @ basis
    return values, vectors, np.linalg.norm(weights @ products - values[:, None] * vectors, axis=1)


def top_eigenpairs(matvec, n, k):
    """Return (values, vectors): the k eigenvalues of largest modulus, and their unit eigenvectors as rows."""
    basis = products = np.empty((0, n))
    direction = np.random.default_rng().normal(size=n)
    while True:
        basis = np.vstack([basis, direction / np.linalg.norm(direction)])
        product = matvec(basis[-1])
        products = np.vstack([products, product])
        values, vectors, residuals = best_pairs(basis, products, k)
        if len(values) == k and np.all(residuals < TOLERANCE * np.abs(values)):
            return values, vectors
        direction = product - (basis @ product) @ basis
