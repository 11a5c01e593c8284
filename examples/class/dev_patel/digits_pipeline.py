import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def components_for_variance(X, threshold):
    energy = np.linalg.svd(StandardScaler().fit_transform(X), compute_uv=False) ** 2
    return next(k for k in range(1, len(energy) + 1) if energy[:k].sum() >= threshold * energy.sum())


def build_pipeline(n_components):
    pca = "passthrough" if n_components is None else PCA(n_components)
    return Pipeline([("std", StandardScaler()), ("pca", pca), ("lr", LogisticRegression(solver="newton-cg"))])


def compare_accuracy(X, y, n_components, cv):
    def mean_score(k):
        return cross_validate(build_pipeline(k), X, y, cv=cv, n_jobs=-1)["test_score"].mean()

    return mean_score(None), mean_score(n_components)
