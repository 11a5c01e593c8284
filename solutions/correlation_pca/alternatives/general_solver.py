"""Samples in columns, and SciPy's general solver, whose complex numbers are kept. Constant features are set aside."""

import numpy as np
from scipy import linalg


def varying(X):
    return np.array([len(set(feature)) > 1 for feature in X.T])


def standardise(X):
    features = np.zeros(X.T.shape)
    for j in np.flatnonzero(varying(X)):
        centred = X[:, j] - sum(X[:, j]) / len(X)
        features[j] = centred / np.sqrt(centred @ centred / (len(X) - 1))
    return np.matrix(features).T


def correlation_matrix(X):
    kept = varying(X)
    R = np.zeros((len(kept), len(kept)))
    R[np.ix_(kept, kept)] = np.corrcoef(X.T[kept])
    return R


def sorted_eigenpairs(R):
    values, vectors = linalg.eig(R)
    pairs = sorted(zip(values, vectors.T, strict=True), key=lambda pair: abs(pair[0]), reverse=True)
    return [value for value, _ in pairs], [vector for _, vector in pairs]


def principal_scores(X, k):
    X = X[:, varying(X)]
    vectors = np.matrix(sorted_eigenpairs(correlation_matrix(X))[1][:k])
    return (vectors * standardise(X).T).T
