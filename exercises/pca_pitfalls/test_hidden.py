import numpy as np
import pca_pitfalls as repaired
import pca_pitfalls_inputs as given
import pytest
from comparisons import expect_axes, expect_rows, leaving_arguments
from datasets import cloud, demanding_clouds, orthonormal_rows, symmetric
from yes_or_no import expect_answers

from grader import expect

pytestmark = pytest.mark.points(0.5)


def counts(rng):
    """Return (X, axes): integer data far from the origin, with well-separated components."""
    X = cloud(rng, [900, 400, 150, 50, 10], samples=14, offset=50)[0].round().astype(int)
    return X, np.linalg.svd(X - X.mean(axis=0))[2]


def any_data(rng):
    """Yield (X, axes) for demanding and for wide data, with the axes along which it varies."""
    for X, axes, _ in demanding_clouds(rng):
        yield X, axes
    X, axes = cloud(rng, [9, 8.5, 1, 0, 0, 0], samples=4)
    yield X, axes[:3]


def expect_coordinates(found, expected, what):
    """To a millionth of the largest, whatever the units."""
    size = np.abs(expected).max()
    expect_rows(expect.array(found, expected.shape, what).T / size, expected.T / size, what, atol=1e-6)
    expect_axes(found, 2, what)


def test_first_component_of_integers(rng):
    """1. The first component is right for integer data, and in any units."""
    X, axes = counts(rng)
    component = repaired.first_component(X)
    expect.same_direction(component, axes[0], "The component")
    expect.unit(component, "The component")
    for X, axes in any_data(rng):
        expect_rows(repaired.first_component(X), axes[:1], "The component", atol=1e-6)


def test_variance_shares_in_any_units(rng):
    """2. The shares are right for features in any units, constant ones among them."""
    correlations = rng.uniform(0.1, 0.9, 3)
    varying = given.pairs_of_features(rng, correlations, samples=16) * rng.permutation(np.geomspace(0.5, 20, 6))
    X = np.column_stack([np.zeros(16), varying, np.full(16, 0.1)])
    expected = np.sort([*(1 + correlations), *(1 - correlations), 0, 0])[::-1] / 6
    with expect.unchanged(X, "X"):
        shares = repaired.variance_shares(X)
    expect.close(shares, expected, "The shares")
    varying = given.pairs_of_features(rng, correlations, samples=16)
    extreme = varying * [1.01e-7, 1e7, 1, 1e-3, 1, 1] + [0, 0, 0, 1e3, 0, 0]
    expect.close(repaired.variance_shares(np.column_stack([extreme, np.full(16, 0.7)])), expected[:-1], "The shares")
    X, _ = counts(rng)
    expected = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1] / 5
    expect.close(repaired.variance_shares(np.insert(X, 2, 7, axis=1)), [*expected, 0], "The shares")


def test_eigenbasis_with_many_ties(rng):
    """3. The basis is orthonormal with several repeated eigenvalues, negative ones too."""
    eigenvalues = np.repeat(np.array([5, 1, -8]) + rng.uniform(0, 1, 3), [3, 4, 3])
    C, _ = symmetric(rng, eigenvalues)
    given.expect_eigenbasis(repaired.eigenbasis(C.copy()), C, eigenvalues)
    eigenvalues = np.array([3, 1.001, 1, 1e-4, -2]) * rng.uniform(1, 2) * 1e-14
    C, vectors = symmetric(rng, eigenvalues)
    values, rows = expect.parts(leaving_arguments(repaired.eigenbasis, C), "values", "vectors")
    expect.close(values, eigenvalues, "The eigenvalues", atol=0)
    expect_rows(rows, vectors, "The eigenvectors", atol=1e-6)


def test_deviations_of_wide_data(rng):
    """4. With fewer samples than features there is still one deviation for each feature, and small ones are kept."""
    expected = np.pad(np.array([20, 3, 0.02]) * rng.uniform(1, 2, 3), (0, 21))
    X, _ = cloud(rng, expected**2, samples=9)
    expect.close(repaired.deviations(X), expected, "The deviations", atol=1e-6 * expected[0])
    for X, _, variances in demanding_clouds(rng):
        expect.close(repaired.deviations(X), np.sqrt(variances), "The deviations", atol=0)
    X, _ = counts(rng)
    expect.close(repaired.deviations(X.copy()), np.sqrt(np.linalg.eigvalsh(np.cov(X.T)))[::-1], "The deviations")
    X, _ = cloud(rng, [4e12, 1e12] + [0] * 10, samples=14)
    expect.close(repaired.deviations(X), [2e6, 1e6] + [0] * 10, "The deviations", atol=2)


def test_split_scores_of_few_rows(rng):
    """5. The scores of a test row don't depend on the other test rows."""
    train, axes = counts(rng)
    test, mean = rng.integers(-100, 100, (4, 5)), train.mean(axis=0)
    result = repaired.split_scores(train.copy(), test.copy(), 3)
    given.expect_split(result, (train - mean) @ axes[:3].T, (test - mean) @ axes[:3].T)
    for (train, axes), k in zip(any_data(rng), (1, 3, 12, 2), strict=True):
        test, mean = train[:1] * 1.5, train.mean(axis=0)
        expected = (np.vstack([train, test]) - mean) @ axes[:k].T
        first, second = expect.parts(repaired.split_scores(train, test, k), "train_scores", "test_scores")
        first, second = expect.array(first, (len(train), k), "The scores"), expect.array(second, (1, k), "The scores")
        expect_coordinates(np.vstack([first, second]), expected, "The scores")


def test_compress_integers(rng):
    """6. The coordinates are right for integer data, and in any units."""
    X, axes = counts(rng)
    given.expect_scores(repaired.compress(X.copy(), 4), (X - X.mean(axis=0)) @ axes[:4].T, "The coordinates")
    for (X, axes), k in zip(any_data(rng), (1, 3, 12, 2), strict=True):
        expect_coordinates(repaired.compress(X.copy(), k), (X - X.mean(axis=0)) @ axes[:k].T, "The coordinates")


def test_same_components_with_rounding(rng):
    """7. Signs and rounding errors are ignored, and one different row is noticed."""
    rows = np.pad(orthonormal_rows(rng, 4, 5), ((0, 0), (1, 0)))
    A, signs = rows[:3], np.array([[1], [-1], [1]])
    rounded = A * signs + rng.normal(0, 1e-12, A.shape)
    same = {"rows with other signs and rounding errors": -rounded, "equal rows": A}
    different = {
        "a row that is a little off": np.vstack([A[:2], np.cos(0.03) * A[2] + np.sin(0.03) * rows[3]]),
        "columns with other signs": A * [1, 1, -1, 1, -1, 1],
        "the rows in another order": A[[1, 2, 0]],
    }
    expect_answers("same_components", lambda B: repaired.same_components(A.copy(), B.copy()), same, different)
    # No entry is the largest, the entries add up to 0, and the rows are not orthogonal.
    A = np.array([[1, -1, 0], [0, 1, -1]]) / np.sqrt(2)
    blurred = A + np.array([[2e-11, 0, 0], [0, 2e-11, 0]])
    nudged = np.sqrt(1 - 0.0101**2) * A + 0.0101 * np.array([[0, 0, 1], [1, 0, 0]])
    same = {
        "rounding errors that change which entry is largest": (blurred, blurred - 4e-11 * np.eye(2, 3)),
        "rows of integers": (np.array([[0, 1], [1, 0]]), np.array([[0, -1], [1, 0]])),
        "a single row": (A[:1], -A[:1]),
    }
    different = {
        "a first row that is barely off": (A, np.array([nudged[0], A[1]])),
        "a last row that is barely off": (A, np.array([A[0], -nudged[1]])),
    }
    expect_answers("same_components", lambda pair: leaving_arguments(repaired.same_components, *pair), same, different)


@pytest.mark.needs("test_tall_svd")
def test_very_tall_svd(rng):
    """8. A matrix of 16,000 rows is decomposed within the memory limit, as are others of any rank and scale."""
    X = (rng.random((16_000, 3)) - 0.3) * [1, 3, 2]
    given.expect_svd(repaired.tall_svd(X.copy()), X, np.sqrt(np.linalg.eigvalsh(X.T @ X))[::-1])
    X = rng.integers(1, 9, (7, 3)) * [1, 0, 1]
    given.expect_svd(repaired.tall_svd(X.copy()), X, np.linalg.svd(X)[1])
    X = 1e-7 * rng.normal(3, 1, (6, 2))
    U, s, Vt = expect.parts(leaving_arguments(repaired.tall_svd, X), "U", "s", "Vt")
    given.expect_svd((U, 1e7 * expect.array(s, (2,), "The singular values"), Vt), 1e7 * X, np.linalg.svd(1e7 * X)[1])


def test_any_circle(rng):
    """The circle is right for any number of points and any radius."""
    for n in (int(rng.integers(20, 60)), 3):
        radius = float(rng.uniform(2, 9))
        given.expect_circle(repaired.circle(n, radius), n, radius)
    # With a step that is a float, `np.arange` gives one point too many for these.
    for n, radius in ((61, 3), (49, 1e-4), (161, 0.5)):
        given.expect_circle(repaired.circle(n, radius), n, radius)


def test_hidden_classes_of_any_size(rng):
    """Your classes meet the conditions for other numbers of points."""
    n = 4 * int(rng.integers(550, 600)) + 2
    given.expect_hidden_classes(repaired.hidden_classes(n), n)
