import numpy as np
import pytest
from correlation_pca import correlation_matrix, principal_scores, sorted_eigenpairs, standardise
from correlation_pca_checks import expect_eigenpairs, expect_scores, unsorted_symmetric
from sklearn.datasets import load_digits, load_iris

from grader import expect, figures

TABLE = [[1.0, 500.0, 7.0], [2.0, 100.0, 7.0], [3.0, 300.0, 10.0]]
ROOT_THIRD = 3**-0.5


@pytest.mark.points(0.5)
def test_small_table():
    """A table of three samples is standardised, with and without its last feature."""
    Z = np.array([[-1, 1, -ROOT_THIRD], [0, -1, -ROOT_THIRD], [1, 0, 2 * ROOT_THIRD]])
    for d in (2, 3):
        expect.close(standardise(np.array(TABLE)[:, :d]), Z[:, :d], "The standardised data", atol=1e-4)


@pytest.mark.points(0.5)
def test_constant_feature():
    """A column of 5s becomes zeros, and so does a column of 0.1s."""
    for constant, column in [(5.0, 0), (0.1, 1)]:
        X = np.insert([[2.0], [4.0], [6.0]], column, constant, axis=1)
        Z = expect.array(standardise(X), (3, 2), "The standardised data")
        expect.close(Z[:, column], np.zeros(3), "The standardised constant feature", atol=1e-4)
        expect.same_direction(Z[:, 1 - column], [-1, 0, 1], "The other feature", sine=1e-3)


@pytest.mark.points(0.5)
def test_small_correlation_matrix():
    """The correlation matrix of that table, with and without its last feature."""
    R = np.array([[1, -0.5, 0.75**0.5], [-0.5, 1, 0], [0.75**0.5, 0, 1]])
    for d in (2, 3):
        expect.close(correlation_matrix(np.array(TABLE)[:, :d]), R[:d, :d], "The correlation matrix", atol=1e-4)


@pytest.mark.points(0.5)
def test_known_eigenpairs(rng):
    """The eigenpairs that two symmetric matrices were built from."""
    for values in ([2.5, 1.5, 1, 0.6, 0.3, 0.1], [2, 1.25, 0.75, 0]):
        R, vectors = unsorted_symmetric(rng, values)
        expect_eigenpairs(sorted_eigenpairs(R), values, vectors)


@pytest.mark.points(0.5)
def test_iris_scores():
    """The scores of five iris flowers, along two components and along one."""
    X = np.array([[5.1, 3.5, 1.4, 0.2], [4.9, 3, 1.4, 0.2], [7, 3.2, 4.7, 1.4], [5.5, 2.3, 4, 1.3], [6.3, 3.3, 6, 2.5]])
    D = np.array([[-1.5948, -0.9405], [-1.7087, 0.1568], [1.289, -0.5202], [0.1108, 1.6975], [1.9037, -0.3936]])
    for k in (2, 1):
        expect_scores(principal_scores(X.copy(), k), D[:, :k])


def by_class(X, classes, names, title):
    scores = expect.array(principal_scores(X, 2), (len(X), 2))
    # The signs are free. Fix them, so that a right picture isn't the mirror image of the expected one.
    scores = scores * np.where(scores[classes == 0].mean(axis=0) > 0, -1, 1)
    series = [figures.points(*scores[classes == index].T, label=str(name)) for index, name in enumerate(names)]
    return [figures.chart(*series, title=title, x_label="first component", y_label="second component")]


def figure_iris():
    """Iris flowers in two dimensions."""
    X, species = load_iris(return_X_y=True)
    return by_class(X, species, ["setosa", "versicolor", "virginica"], "4 measurements of 150 flowers")


def figure_digits():
    """Handwritten digits in two dimensions."""
    X, digits = load_digits(n_class=5, return_X_y=True)
    return by_class(X[:200], digits[:200], range(5), "64 pixels of 200 digits from 0 to 4")
