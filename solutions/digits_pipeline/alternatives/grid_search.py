"""A loop over squared singular values, constant columns dropped, and a grid search for the accuracies."""

import numpy as np
from sklearn import decomposition, linear_model, model_selection, pipeline, preprocessing


def components_for_variance(X, threshold):
    varying = X[:, np.ptp(X, axis=0) > 0]
    energy = np.linalg.svd((varying - varying.mean(0)) / varying.std(0), compute_uv=False) ** 2
    k = 0
    while energy[:k].sum() < threshold * energy.sum():
        k += 1
    return k


def build_pipeline(n_components):
    pca = None if n_components is None else decomposition.PCA(n_components)
    classifier = linear_model.LogisticRegression(solver="newton-cholesky", max_iter=20)
    return pipeline.Pipeline([("scaler", preprocessing.StandardScaler()), ("pca", pca), ("classifier", classifier)])


def compare_accuracy(X, y, n_components, cv):
    grid = {"pca": ["passthrough", decomposition.PCA(n_components)]}
    search = model_selection.GridSearchCV(build_pipeline(None), grid, cv=cv, refit=False).fit(X, y)
    return tuple(search.cv_results_["mean_test_score"])
