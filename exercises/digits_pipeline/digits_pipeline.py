"""Digits through a PCA pipeline. The statement is in statements.html."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler


def components_for_variance(X, threshold):
    """Return the fewest components of standardised X that hold at least this share of its variance."""
    raise NotImplementedError


def build_pipeline(n_components):
    """Return an unfitted Pipeline of StandardScaler, PCA (left out for None) and LogisticRegression."""
    raise NotImplementedError


def compare_accuracy(X, y, n_components, cv):
    """Return (full, reduced): the mean accuracy over `cv` folds, without PCA and with it."""
    raise NotImplementedError
