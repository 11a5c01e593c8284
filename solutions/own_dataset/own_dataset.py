"""Does a classifier do as well on principal components?

own_dataset.csv is the Breast Cancer Wisconsin (Diagnostic) data set by W. H. Wolberg, W. N. Street and
O. L. Mangasarian (1995), from the UCI Machine Learning Repository, in the copy that scikit-learn distributes.
"""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def components_needed(X):
    """Return the fewest components that hold 90% of the variance of X, once it is filled in and standardised."""
    filled = SimpleImputer().fit_transform(X)
    prepared = StandardScaler().fit_transform(filled)
    shares = PCA().fit(prepared).explained_variance_ratio_
    return int(np.argmax(np.cumsum(shares) >= 0.9)) + 1


def build_model(k):
    """Return an unfitted Pipeline: imputer, scaler, PCA with k components (none if k is None), ridge classifier."""
    reduction = [] if k is None else [PCA(k)]
    return make_pipeline(SimpleImputer(), StandardScaler(), *reduction, RidgeClassifier())


def accuracy(X, y, k, train, test):
    """The share of the test rows that a model gets right, having seen the training rows alone."""
    model = build_model(k).fit(X[train], y[train])
    return np.mean(model.predict(X[test]) == y[test])


def compare_models(X, y, k, splits):
    """Return (full, reduced): the mean accuracy over the splits, on all the features and on k components."""
    full = np.mean([accuracy(X, y, None, train, test) for train, test in splits])
    reduced = np.mean([accuracy(X, y, k, train, test) for train, test in splits])
    return full, reduced
