import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def components_for_variance(X, threshold):
    pca = PCA().fit(StandardScaler().fit_transform(X))
    return int(np.sum(pca.explained_variance_ratio_.cumsum() < threshold)) + 1


def build_pipeline(n_components):
    steps = [("scale", StandardScaler())]
    if n_components is not None:
        steps.append(("pca", PCA(n_components)))
    return Pipeline([*steps, ("classify", LogisticRegression(max_iter=2000))])


def compare_accuracy(X, y, n_components, cv):
    return tuple(cross_val_score(build_pipeline(k), X, y, cv=cv).mean() for k in (None, n_components))
