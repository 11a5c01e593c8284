"""NumPy for the count, named steps, another solver, and a loop over the folds."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def components_for_variance(X, threshold):
    deviations = X.std(axis=0, ddof=1)
    Z = (X - X.mean(axis=0)) / np.where(deviations == 0, 1, deviations)
    values = np.sort(np.linalg.eig(np.cov(Z.T))[0].real)[::-1]
    return np.argmax(np.cumsum(values) / values.sum() > threshold) + 1


def build_pipeline(n_components):
    steps = [("scale", StandardScaler()), ("model", LogisticRegression(solver="newton-cg"))]
    if n_components is not None:
        steps.insert(1, ("reduce", PCA(n_components=n_components, svd_solver="full")))
    return Pipeline(steps)


def compare_accuracy(X, y, n_components, cv):
    scores = []
    for train, test in StratifiedKFold(cv).split(X, y):
        scaler = StandardScaler().fit(X[train])
        seen, unseen = scaler.transform(X[train]), scaler.transform(X[test])
        full = LogisticRegression(solver="newton-cg").fit(seen, y[train]).predict(unseen)
        pca = PCA(n_components).fit(seen)
        reduced = LogisticRegression().fit(pca.transform(seen), y[train]).predict(pca.transform(unseen))
        scores.append([accuracy_score(y[test], full), accuracy_score(y[test], reduced)])
    return np.mean(scores, axis=0)
