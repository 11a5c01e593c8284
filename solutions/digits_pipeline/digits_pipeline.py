"""Digits through a PCA pipeline."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def components_for_variance(X, threshold):
    """Return the fewest components of standardised X that hold at least this share of its variance."""
    Z = StandardScaler().fit_transform(X)
    shares = PCA().fit(Z).explained_variance_ratio_
    return int(np.searchsorted(np.cumsum(shares), threshold)) + 1


def build_pipeline(n_components):
    """Return an unfitted Pipeline of StandardScaler, PCA (left out for None) and LogisticRegression."""
    reduction = [] if n_components is None else [PCA(n_components)]
    return make_pipeline(StandardScaler(), *reduction, LogisticRegression(max_iter=1000))


def compare_accuracy(X, y, n_components, cv):
    """Return (full, reduced): the mean accuracy over `cv` folds, without PCA and with it."""
    full = accuracy(build_pipeline(None), X, y, cv)
    reduced = accuracy(build_pipeline(n_components), X, y, cv)
    return full, reduced


def accuracy(model, X, y, cv):
    # The raw data goes in: every step of the model is fitted anew on each set of training folds.
    return cross_val_score(model, X, y, cv=cv).mean()
