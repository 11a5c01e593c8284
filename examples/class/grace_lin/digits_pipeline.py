import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def components_for_variance(X, threshold):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return 1 + np.argmax(PCA().fit(Z).explained_variance_ratio_.cumsum() > threshold)


def build_pipeline(n_components):
    return Pipeline([("scaler", StandardScaler()), ("pca", PCA(n_components)), ("clf", LogisticRegression())])


def compare_accuracy(X, y, n_components, cv):
    full = build_pipeline(None).fit(X, y).score(X, y)
    reduced = build_pipeline(n_components).fit(X, y).score(X, y)
    return full, reduced
