"""scikit-learn's scaler, corrected to n - 1, and its PCA. The results are lists, rounded to four decimals."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler


def scaled(X):
    return StandardScaler().fit_transform(X) * np.sqrt(1 - 1 / len(X))


def standardise(X):
    return scaled(X).round(4).tolist()


def correlation_matrix(X):
    return np.cov(scaled(X).T).round(4).tolist()


def sorted_eigenpairs(R):
    _, values, vectors = np.linalg.svd(R)
    return values.round(4).tolist(), vectors.round(4).tolist()


def principal_scores(X, k):
    return PCA(k, svd_solver="full").fit_transform(scaled(X)).round(4).tolist()
