"""Does a classifier do as well on principal components? The grader reads own_dataset.csv and passes you X and y."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import StandardScaler


def components_needed(X):
    """Return the fewest components that hold 90% of the variance of X, once it is filled in and standardised."""
    raise NotImplementedError


def build_model(k):
    """Return an unfitted Pipeline: imputer, scaler, PCA with k components (none if k is None), ridge classifier."""
    raise NotImplementedError


def compare_models(X, y, k, splits):
    """Return (full, reduced): the mean accuracy over the splits, on all the features and on k components."""
    raise NotImplementedError
