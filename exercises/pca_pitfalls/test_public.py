import numpy as np
import pca_pitfalls as repaired
import pca_pitfalls_inputs as given
import pytest
from datasets import cloud
from yes_or_no import expect_answers

from grader import expect, figures

pytestmark = pytest.mark.points(0.5)


def test_first_component(rng):
    """1. The first component doesn't depend on where the data lies."""
    for spectrum in ([9, 4, 1], [5, 3, 2, 1]):
        X, axes = cloud(rng, spectrum, samples=12, offset=10)
        with expect.unchanged(X, "X"):
            component = repaired.first_component(X)
        expect.same_direction(component, axes[0], "The component")
        expect.unit(component, "The component")


def test_variance_shares(rng):
    """2. The shares don't depend on the units, and a constant feature adds nothing."""
    X = given.pairs_of_features(rng, [0.8, 0.2], samples=12) * [5, 1, 0.25, 2]
    expect.close(repaired.variance_shares(X.copy()), [0.45, 0.3, 0.2, 0.05], "The shares")
    with_constant = np.column_stack([X, np.full(12, 3.0)])
    expect.close(repaired.variance_shares(with_constant), [0.45, 0.3, 0.2, 0.05, 0], "The shares")


def test_eigenbasis():
    """3. The eigenvectors of a repeated eigenvalue are orthonormal."""
    for v, eigenvalues in (([1, 2, 2, 3, 1], [21, 2, 2, 2, 2]), ([1, 1, 1, 1], [6, 2, 2, 2])):
        C = np.outer(v, v) + 2 * np.eye(len(v), dtype=int)
        given.expect_eigenbasis(repaired.eigenbasis(C.copy()), C, eigenvalues)


def test_deviations(rng):
    """4. Directions without variance have a deviation of zero."""
    for expected in ([5, 3, 0.5] + [0] * 17, [4, 1] + [0] * 14):
        X, _ = cloud(rng, np.square(expected), samples=24)
        with expect.unchanged(X, "X"):
            found = repaired.deviations(X)
        expect.close(found, expected, "The deviations", atol=1e-6 * expected[0])


def test_split_scores(rng):
    """5. The mean and the components come from the training rows alone."""
    train, axes, scores = given.cloud_with_scores(rng, [9, 4, 2, 1], samples=12)
    new_scores = rng.normal(2, 3, (7, 4))
    test = train.mean(axis=0) + new_scores @ axes
    for k in (2, 3):
        with expect.unchanged(train, "The training rows"), expect.unchanged(test, "The test rows"):
            result = repaired.split_scores(train, test, k)
        given.expect_split(result, scores[:, :k], new_scores[:, :k])


def test_compress(rng):
    """6. The new columns are coordinates along the components."""
    X, _, scores = given.cloud_with_scores(rng, [9, 4, 2, 1], samples=12)
    for k in (2, 3):
        with expect.unchanged(X, "X"):
            found = repaired.compress(X, k)
        given.expect_scores(found, scores[:, :k], "The coordinates")


def test_same_components():
    """7. Each row may change its sign as a whole, and nothing else."""
    A = np.array([[1, 2, 2], [2, 1, -2]]) / 3
    B = -A
    with expect.unchanged(A, "A"), expect.unchanged(B, "B"):
        repaired.same_components(A, B)
    same = {"equal rows": A, "all signs flipped": -A, "one row flipped": A * [[1], [-1]]}
    different = {"one column flipped": A * [1, -1, 1], "the rows swapped": A[::-1]}
    expect_answers("same_components", lambda B: repaired.same_components(A.copy(), B.copy()), same, different)


def test_tall_svd(rng):
    """8. U has no more columns than X."""
    for singular_values in ([6, 3, 1], [5, 2]):
        X, _ = cloud(rng, np.square(singular_values) / 29, samples=30, offset=0)
        given.expect_svd(repaired.tall_svd(X.copy()), X, singular_values)


def test_circle():
    """The points lie evenly on the circle."""
    for n, radius in ((8, 2.0), (5, 1.0)):
        given.expect_circle(repaired.circle(n, radius), n, radius)


def test_hidden_classes():
    """Only the second component tells your classes apart."""
    for n in (600, 640):
        given.expect_hidden_classes(repaired.hidden_classes(n), n)


def figure_circle():
    """No line through a circle is better than another"""
    x, y = expect.array(repaired.circle(40, 1.0), (40, 2)).T
    points, shadows = figures.points(x, y, label="points"), figures.points(x, 0 * y, label="projected on a line")
    return [figures.chart(points, shadows, equal_axes=True)]


def figure_hidden_classes():
    """Your classes, in the coordinates of their components"""
    X, y = expect.parts(repaired.hidden_classes(600), "X", "y")
    scores, y = given.principal_scores(expect.array(X, (600, 2))), expect.array(y, (600,))
    classes = [figures.points(*scores[y == label][::4].T, label=f"class {label}") for label in (0, 1)]
    return [figures.chart(*classes, x_label="first component", y_label="second component", equal_axes=True)]
