import numpy as np
import pytest
from own_dataset import build_model, compare_models, components_needed
from own_dataset_inputs import survey, two_sites
from own_dataset_table import read_table
from scipy.optimize import brentq

from grader import expect

# Three splits of this many rows train on 400, and up to 500 rows scikit-learn's PCA is exact by default.
MOST_ROWS = 600
TIE = 1e-8  # of the total variance
CLOSE_CALL = 1e-5  # between the scores of two classes


def prepared(X, train):
    """All the rows, filled in and standardised as the training rows dictate."""
    known = X[train]
    present = np.maximum(np.count_nonzero(~np.isnan(known), axis=0), 1)
    centred = np.nan_to_num(X - np.nansum(known, axis=0) / present)
    spread = centred[train].std(axis=0)
    varies = np.fmax.reduce(known) > np.fmin.reduce(known)
    return centred * varies / np.where(varies, spread, 1)


def running_shares(X):
    Z = prepared(X, slice(None))
    variances = np.linalg.eigvalsh(Z.T @ Z)[::-1]
    return np.cumsum(variances) / variances.sum()


def right_counts(X):
    """The least and the greatest right k. They differ only if a running total is 90% to within rounding."""
    return np.searchsorted(running_shares(X), [0.9 - TIE, 0.9 + TIE]) + 1


def close_calls(rng):
    """Two tables whose first component holds just over and just under 90%, so that any other preparation shows."""
    cause, noise = rng.exponential(size=(60, 1)), rng.normal(size=(60, 6))
    noise[np.argsort(np.abs(cause[:, 0] - cause.mean()))[:12], np.arange(12) % 3] = np.nan
    units = np.array([1, 300, 0.01, 0.002, 40, 1])

    def table(level):
        return (cause / cause.std() + level * noise + 8) * units

    def excess(level, share):
        return running_shares(table(level))[0] - share

    return [table(brentq(excess, 0, 2, args=(share,), xtol=1e-6)) for share in (0.90003, 0.89997)]


def class_scores(X, y, k, train, test):
    """The pipeline's score for each test row and class, or None if tied eigenvalues leave the components open."""
    Z = prepared(X, train)
    if k is not None:
        variances, axes = np.linalg.eigh(Z[train].T @ Z[train])
        if k < len(variances) and variances[-k] - variances[-k - 1] <= TIE * variances.sum():
            return None
        Z = Z @ axes[:, -k:]
    signs = np.where(y[train, None] == np.unique(y[train]), 1.0, -1.0)
    weights = np.linalg.solve(Z[train].T @ Z[train] + np.eye(Z.shape[1]), Z[train].T @ signs)
    return Z[test] @ weights + signs.mean(axis=0)


def right_accuracies(X, y, k, train, test):
    """The least and the greatest right accuracy: a row on the border between classes may go either way."""
    scores = class_scores(X, y, k, train, test)
    if scores is None:
        return 0, 1
    winners = scores >= scores.max(axis=1, keepdims=True) - CLOSE_CALL
    may_be_right = (winners & (y[test, None] == np.unique(y[train]))).any(axis=1)
    return np.mean(may_be_right & (winners.sum(axis=1) == 1)), np.mean(may_be_right)


def expect_between(found, lowest, highest, what):
    found = expect.array(found, np.shape(lowest), what)
    expect.close(found, np.clip(found, lowest, highest), what, atol=1e-4)


def accuracy_bounds(X, y, k, splits):
    """For each split, the least and the greatest right accuracy of the full model and of the reduced one."""
    return np.array([[right_accuracies(X, y, each, *split) for each in (None, k)] for split in splits])


def expect_comparison(X, y, k, splits, bounds):
    with expect.unchanged(X, "X"), expect.unchanged(y, "y"):
        result = compare_models(X, y, k, splits)
    expect_between(expect.parts(result, "full", "reduced"), *bounds.mean(axis=0).T, "The accuracies")


def test_components_on_hidden_data(rng):
    """The number of components is right on hidden data, also with more features than rows."""
    tables = [survey(rng, samples, features)[0] for samples, features in ((150, 30), (70, 90))]
    found = [expect.number(components_needed(X.copy()), "k") for X in tables]
    expect_between(found, *np.transpose([right_counts(X) for X in tables]), "k for two data sets")
    found = [expect.number(components_needed(X), "k") for X in close_calls(rng)]
    expect.close(found, [1, 2], "k for two data sets close to 90%")


def test_model_on_hidden_data(rng):
    """The pipeline gives the right scores to new rows of hidden data."""
    X, y, [(train, test), _] = two_sites(rng, 60, 8, features=20)
    k = int(rng.integers(6, 10))
    model = build_model(k)
    model.fit(X[train], y[train])
    expected = class_scores(X, y, k, train, test)
    expect.close(model.decision_function(X[test]), expected, "The scores of the classes", atol=1e-4)


@pytest.mark.points(2)
def test_comparison_on_hidden_data(rng):
    """Both accuracies are means over the splits, with nothing learnt from the test rows."""
    while True:
        X, y, [there, (train, test)] = two_sites(rng, 50, 311, features=20)
        splits = [there, (train[:40], test), (train[40:90], train[100:137])]  # a split needn't use every row
        k = int(rng.integers(3, 6))
        bounds = accuracy_bounds(X, y, k, splits)
        means = bounds.mean(axis=0)
        if all(np.abs(means - slip).min(axis=1).max() > 2e-4 for slip in (means.round(3), np.median(bounds, axis=0))):
            break  # neither three decimals nor the median is right by chance
    expect_comparison(X, y, k, splits, bounds)


@pytest.mark.needs("test_file", "test_components_on_hidden_data")
def test_components_on_your_file(handed_in):
    """The number of components is right on your file."""
    X = read_table(handed_in[".csv"]).X
    expect_between(components_needed(X.copy()), *right_counts(X), "k")


@pytest.mark.needs("test_file", "test_comparison_on_hidden_data")
def test_comparison_on_your_file(handed_in, rng):
    """Both accuracies are right on your file."""
    X, y, _ = read_table(handed_in[".csv"])
    rows = rng.permutation(len(y))
    # Rows of the two largest classes go first, so that a sample of a lopsided file still has two classes to train on.
    largest = np.argsort(np.bincount(y))[-2:]
    firsts = np.concatenate([rows[y[rows] == label][:3] for label in largest])
    rows = np.concatenate([firsts, rows[~np.isin(rows, firsts)]])[:MOST_ROWS]
    X, y = X[rows], y[rows]
    fold = np.arange(len(y)) % 3
    splits = [(np.flatnonzero(fold != each), np.flatnonzero(fold == each)) for each in range(3)]
    k = int(min(right_counts(X)[0], len(y) // 2))
    expect_comparison(X, y, k, splits, accuracy_bounds(X, y, k, splits))
