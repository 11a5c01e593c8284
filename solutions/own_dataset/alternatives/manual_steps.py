"""NumPy for the count, a strict comparison in a loop, other solvers, and the steps fitted one by one."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def components_needed(X):
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    varying = filled[:, filled.std(axis=0) > 0]
    values = np.sort(np.linalg.eigvals(np.corrcoef(varying.T)).real)[::-1]
    k = 1
    while not values[:k].sum() / values.sum() > 0.9:
        k += 1
    return np.int64(k)


def steps(k):
    reduction = [PCA(k, svd_solver="full")] if k is not None else []
    return [SimpleImputer(), StandardScaler(), *reduction, RidgeClassifier(solver="svd")]


def build_model(k):
    return make_pipeline(*steps(k))


def compare_models(X, y, k, splits):
    accuracies = np.zeros((len(splits), 2))
    for row, (train, test) in enumerate(splits):
        for column, (*transformers, classifier) in enumerate([steps(None), steps(k)]):
            known, new = X[train], X[test]
            for transformer in transformers:
                known, new = transformer.fit_transform(known), transformer.transform(new)
            accuracies[row, column] = accuracy_score(y[test], classifier.fit(known, y[train]).predict(new))
    return accuracies.mean(axis=0)
