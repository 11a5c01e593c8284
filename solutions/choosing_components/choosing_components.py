"""Three ways to choose the number of principal components."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def spectrum(X):
    """Return all eigenvalues of the covariance matrix of X, largest first."""
    centred = X - X.mean(axis=0)
    covariance = centred.T @ centred / (len(X) - 1)
    return np.linalg.eigvalsh(covariance)[::-1]


def k_by_variance(eigenvalues, threshold):
    """Return the fewest components that hold at least this share of the variance."""
    shares = eigenvalues / eigenvalues.sum()
    return int(np.argmax(np.cumsum(shares) >= threshold)) + 1


def scree_line(eigenvalues, tail):
    """Fit a line to the last `tail` eigenvalues, and return its height at every position."""
    positions = np.arange(len(eigenvalues))
    line = np.polyfit(positions[-tail:], eigenvalues[-tail:], 1)
    return np.polyval(line, positions)


def k_by_scree(eigenvalues, tail):
    """Return how many eigenvalues, from the first on and before the tail, stand above the scree line."""
    above = eigenvalues > scree_line(eigenvalues, tail)
    k = 0
    while k < len(eigenvalues) - tail and above[k]:
        k += 1
    return k


def block_error(X, y, k, train, test):
    """The mean squared error on the test rows, of a model that has seen the training rows alone."""
    model = make_pipeline(StandardScaler(), PCA(k), LinearRegression())
    predicted = model.fit(X[train], y[train]).predict(X[test])
    return np.mean((predicted - y[test]) ** 2)


def k_by_cross_validation(X, y, candidates, folds):
    """Return (k, errors): the best candidate, and each candidate's cross-validated mean squared error."""
    splits = list(KFold(folds).split(X))
    errors = [np.mean([block_error(X, y, k, train, test) for train, test in splits]) for k in candidates]
    return candidates[np.argmin(errors)], errors
