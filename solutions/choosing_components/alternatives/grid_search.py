"""scikit-learn for everything, with a grid search."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def spectrum(X):
    return PCA().fit(X).explained_variance_


def k_by_variance(eigenvalues, threshold):
    return np.where(np.cumsum(eigenvalues) / np.sum(eigenvalues) >= threshold)[0][0] + 1


def scree_line(eigenvalues, tail):
    j = np.arange(1, len(eigenvalues) + 1).reshape(-1, 1)
    return LinearRegression().fit(j[-tail:], eigenvalues[-tail:].reshape(-1, 1)).predict(j)


def k_by_scree(eigenvalues, tail):
    above = eigenvalues > scree_line(eigenvalues, tail).ravel()
    return np.cumprod(above[:-tail]).sum()


def k_by_cross_validation(X, y, candidates, folds):
    pipeline = Pipeline([("scale", StandardScaler()), ("pca", PCA()), ("fit", LinearRegression())])
    grid = {"pca__n_components": candidates}
    search = GridSearchCV(pipeline, grid, cv=folds, scoring="neg_mean_squared_error", n_jobs=-1).fit(X, y)
    return search.best_params_["pca__n_components"], -search.cv_results_["mean_test_score"]
