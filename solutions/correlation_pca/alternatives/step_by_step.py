"""Each function builds on the one before, and a tiny number in the divisor takes care of constant features."""

import numpy as np


def standardise(X):
    return (X - np.mean(X, axis=0)) / (np.std(X, axis=0, ddof=1) + 1e-8)


def correlation_matrix(X):
    return np.cov(standardise(X), rowvar=False)


def sorted_eigenpairs(R):
    values, vectors = np.linalg.eigh(R)
    return values[::-1], vectors.T[::-1]


def principal_scores(X, k):
    _, vectors = sorted_eigenpairs(correlation_matrix(X))
    return standardise(X) @ vectors[:k].T
