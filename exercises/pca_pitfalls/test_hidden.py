import numpy as np
import pca_pitfalls as repaired
import pca_pitfalls_inputs as given
import pytest
from datasets import cloud, orthonormal_rows, symmetric
from yes_or_no import expect_answers

from grader import expect

pytestmark = pytest.mark.points(0.5)


def counts(rng):
    """Return (X, axes): integer data far from the origin, with well-separated components."""
    X = cloud(rng, [900, 400, 150, 50, 10], samples=14, offset=50)[0].round().astype(int)
    return X, np.linalg.svd(X - X.mean(axis=0))[2]


def test_first_component_of_integers(rng):
    """1. The first component is right for integer data."""
    X, axes = counts(rng)
    component = repaired.first_component(X)
    expect.same_direction(component, axes[0], "The component")
    expect.unit(component, "The component")


def test_variance_shares_in_any_units(rng):
    """2. The shares are right for features in any units, constant ones among them."""
    correlations = rng.uniform(0.1, 0.9, 3)
    varying = given.pairs_of_features(rng, correlations, samples=16) * rng.permutation(np.geomspace(0.5, 20, 6))
    X = np.column_stack([np.zeros(16), varying, np.full(16, 0.1)])
    expected = np.sort([*(1 + correlations), *(1 - correlations), 0, 0])[::-1] / 6
    with expect.unchanged(X, "X"):
        shares = repaired.variance_shares(X)
    expect.close(shares, expected, "The shares")


def test_eigenbasis_with_many_ties(rng):
    """3. The basis is orthonormal with several repeated eigenvalues, negative ones too."""
    eigenvalues = np.repeat(np.array([5, 1, -8]) + rng.uniform(0, 1, 3), [3, 4, 3])
    C, _ = symmetric(rng, eigenvalues)
    given.expect_eigenbasis(repaired.eigenbasis(C.copy()), C, eigenvalues)


def test_deviations_of_wide_data(rng):
    """4. With fewer samples than features there is still one deviation for each feature, and small ones are kept."""
    expected = np.pad(np.array([20, 3, 0.02]) * rng.uniform(1, 2, 3), (0, 21))
    X, _ = cloud(rng, expected**2, samples=9)
    expect.close(repaired.deviations(X), expected, "The deviations", atol=1e-6 * expected[0])


def test_split_scores_of_few_rows(rng):
    """5. The scores of a test row don't depend on the other test rows."""
    train, axes = counts(rng)
    test, mean = rng.integers(-100, 100, (4, 5)), train.mean(axis=0)
    result = repaired.split_scores(train.copy(), test.copy(), 3)
    given.expect_split(result, (train - mean) @ axes[:3].T, (test - mean) @ axes[:3].T)


def test_compress_integers(rng):
    """6. The coordinates are right for integer data."""
    X, axes = counts(rng)
    given.expect_scores(repaired.compress(X.copy(), 4), (X - X.mean(axis=0)) @ axes[:4].T, "The coordinates")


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


@pytest.mark.needs("test_tall_svd")
def test_very_tall_svd(rng):
    """8. A matrix of 16,000 rows is decomposed within the memory limit."""
    X = (rng.random((16_000, 3)) - 0.3) * [1, 3, 2]
    given.expect_svd(repaired.tall_svd(X.copy()), X, np.sqrt(np.linalg.eigvalsh(X.T @ X))[::-1])


def test_any_circle(rng):
    """The circle is right for any number of points and any radius."""
    for n in (int(rng.integers(20, 60)), 3):
        radius = float(rng.uniform(2, 9))
        given.expect_circle(repaired.circle(n, radius), n, radius)


def test_hidden_classes_of_any_size(rng):
    """Your classes meet the conditions for other numbers of points."""
    n = 2 * int(rng.integers(350, 500))
    given.expect_hidden_classes(repaired.hidden_classes(n), n)
