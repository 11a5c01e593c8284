"""The SVD, a binary search, and the error of the pooled predictions."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def spectrum(X):
    return np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2 / (len(X) - 1)


def k_by_variance(eigenvalues, threshold):
    return 1 + np.searchsorted(eigenvalues.cumsum(), threshold * eigenvalues.sum())


def scree_line(eigenvalues, tail):
    design = np.vander(np.arange(len(eigenvalues)), 2)
    return design @ np.linalg.lstsq(design[-tail:], eigenvalues[-tail:])[0]


def k_by_scree(eigenvalues, tail):
    above = eigenvalues > scree_line(eigenvalues, tail)
    return [*above[:-tail], False].index(False)


def k_by_cross_validation(X, y, candidates, folds):
    errors = []
    for k in candidates:
        model = make_pipeline(StandardScaler(), PCA(k, whiten=True), LinearRegression())
        errors.append(np.mean((cross_val_predict(model, X, y, cv=folds) - y) ** 2))
    return [min(zip(errors, candidates, strict=True))[1], errors]
