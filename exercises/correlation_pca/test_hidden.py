import numpy as np
import pytest
from comparisons import expect_axes, expect_rows
from correlation_pca import correlation_matrix, principal_scores, sorted_eigenpairs, standardise
from correlation_pca_checks import expect_eigenpairs, expect_scores, unsorted_symmetric
from datasets import cloud

from grader import expect


def standardised(X):
    varies = np.ptp(X, axis=0) > 0
    return (X - X.mean(axis=0)) * varies / np.where(varies, X.std(axis=0, ddof=1), 1)


def table(rng, samples, features, constant=0):
    """Correlated features in units from hundredths to hundreds, among which some may be constant."""
    X = cloud(rng, np.linspace(6, 0.5, features), samples)[0]
    X = X / X.std(axis=0) * rng.permutation(np.geomspace(0.05, 300, features))
    return np.insert(X, rng.integers(0, features, constant), rng.integers(0, 9, constant), axis=1)


def awkward(rng):
    """Features that barely vary, even far from 0 or in one sample alone, among constant ones that rounding blurs."""
    slight = table(rng, 30, 3)
    slight = slight / slight.std(axis=0, ddof=1) * 0.0011 + [0, 1e5, -3]
    return np.column_stack([np.full(30, 0.1), slight, np.eye(30)[7], np.full(30, 0.7)])


def expect_pattern(found, expected, what):
    """The entries are right but for one common factor, since a wrong divisor has checks of its own."""
    found = expect.array(found, expected.shape, what)
    factor = (found * expected).sum() / (expected**2).sum()
    expect.close(found, np.clip(factor, 0.9, 1.1) * expected, what, atol=2e-4)


def scores_of(draw, k):
    """Draw data until its first k components are well apart from each other and the rest. Return it with its scores."""
    while True:
        X = draw()
        U, s, _ = np.linalg.svd(standardised(X), full_matrices=False)
        if (s[1 : k + 1] < 0.95 * s[:-1][:k]).all():
            return X, U[:, :k] * s[:k]


def images(rng, count):
    """Flattened 28 × 28 images of whole numbers, with a blank border: three patterns in random amounts, and noise."""
    inner = rng.normal(size=(count, 3)) * [4, 2.5, 1.5] @ rng.normal(size=(3, 400)) + rng.normal(size=(count, 400))
    pixels = (128 + 8 * inner).clip(0, 255).astype(int).reshape(count, 20, 20)
    return np.pad(pixels, [(0, 0), (4, 4), (4, 4)]).reshape(count, 784)


def expect_directions(result, expected):
    """The lengths of the columns have a check of their own, so that a wrong divisor doesn't cost these points too."""
    expect.same_directions(expect.array(result, expected.shape, "The scores").T, expected.T, "The scores", sine=1e-3)


def test_standardise(rng):
    """Each feature gets mean 0 and sample variance 1, whether it holds floats or integers.

    X is left unchanged.
    """
    for X in (table(rng, 9, 5), rng.permuted(np.arange(21).reshape(7, 3) ** 2, axis=0)):
        expected = standardised(X)
        with expect.unchanged(X, "X"):
            Z = standardise(X)
        expect.close(Z, expected, "The standardised data", atol=1e-4)


@pytest.mark.points(0.5)
def test_standardise_constant_features(rng):
    """Constant features become zeros, and stay in their places."""
    for samples, features in [(10, 4), (8, 3)]:
        X = table(rng, samples, features, constant=2) / 25  # the least spread is 0.002, and that is not constant
        expected, varies = standardised(X), np.ptp(X, axis=0) > 0
        Z = expect.array(standardise(X), X.shape, "The standardised data")
        expect.close(Z[:, ~varies], expected[:, ~varies], "The standardised constant features", atol=1e-4)
        expect.same_directions(Z[:, varies].T, expected[:, varies].T, "The other features", sine=1e-3)
    X = awkward(rng)
    expect_pattern(standardise(X.copy()), standardised(X), "The standardised data")


def test_correlation_matrix(rng):
    """The correlation matrix holds the correlations, with ones on its diagonal."""
    for X in (table(rng, 11, 5), rng.permuted(np.arange(24).reshape(8, 3) ** 2, axis=0)):
        expected = np.corrcoef(X.T)
        with expect.unchanged(X, "X"):
            R = correlation_matrix(X)
        expect.close(R, expected, "The correlation matrix", atol=1e-4)


@pytest.mark.points(0.5)
def test_correlation_of_constant_features(rng):
    """A constant feature has zeros in its whole row and column of the correlation matrix."""
    for samples, features in [(12, 4), (9, 3)]:
        X = table(rng, samples, features, constant=2)
        Z = standardised(X)
        expected, varies = Z.T @ Z / (samples - 1), Z.any(axis=0)
        R = expect.array(correlation_matrix(X), expected.shape, "The correlation matrix")
        expect.close([R[~varies], R.T[~varies]], [expected[~varies]] * 2, "A constant feature's entries", atol=1e-4)
        expect.same_direction(R.ravel(), expected.ravel(), "The pattern of the other correlations", sine=1e-3)
    X = awkward(rng)
    expect_pattern(correlation_matrix(X.copy()), np.cov(standardised(X).T), "The correlation matrix")


@pytest.mark.points(1.5)
def test_sorted_eigenpairs(rng):
    """Eigenvalues descend, each with its unit eigenvector in a row.

    R is left unchanged.
    """
    for d in (8, 5):
        values = np.cumsum(rng.uniform(0.1, 0.5, d))[::-1]
        R, vectors = unsorted_symmetric(rng, values)
        with expect.unchanged(R, "R"):
            result = sorted_eigenpairs(R)
        expect_eigenpairs(result, values, vectors)
    values = [3, 1.004, 1, 0.3, 5e-4]
    R, vectors = unsorted_symmetric(rng, values)
    found_values, found_vectors = expect.parts(sorted_eigenpairs(R), "values", "vectors")
    expect.close(found_values, values, "The eigenvalues", atol=1e-4)
    expect_rows(found_vectors, vectors, "The eigenvectors", atol=1e-4)
    found_values, found_vectors = expect.parts(sorted_eigenpairs(np.diag([1, 0, 1, 2])), "values", "vectors")
    expect.close(found_values, [2, 1, 1, 0], "The eigenvalues", atol=1e-4)
    expect_rows(expect.array(found_vectors, (4, 4))[[0, 3]], np.eye(4)[[3, 1]], "The eigenvectors", atol=1e-4)


def test_score_directions(rng):
    """The scores follow the leading components of the standardised data.

    X is left unchanged.
    """
    for shape, k in [((14, 7), 4), ((9, 3), 3)]:
        X, expected = scores_of(lambda shape=shape: table(rng, *shape), k)
        with expect.unchanged(X, "X"):
            scores = principal_scores(X, k)
        expect_directions(scores, expected)


def test_score_sizes(rng):
    """The scores have the right size: their variances are the eigenvalues."""
    for shape, k in [((10, 5), 2), ((12, 4), 1)]:
        X, expected = scores_of(lambda shape=shape: table(rng, *shape), k)
        scores = principal_scores(X, k)
        expect_scores(scores, expected)
        expect_axes(scores, 2, "The scores")
    for draw, k in [(lambda: awkward(rng), 3), (lambda: images(rng, 6)[:, 280:290], 2)]:
        X, expected = scores_of(draw, k)
        scores = expect.array(principal_scores(X, k), expected.shape, "The scores")
        expect_scores(scores, expected)
        rounded = np.abs(scores - scores.round(3)).max() < 1e-9
        expect.that(not rounded, "The scores need four decimals.", observed="rounded")


def test_many_features(rng):
    """Scores of images with 784 pixels, of which many are always blank, and of a narrow strip of them."""
    for columns, k in [(slice(280, 336), 2), (slice(None), 3)]:
        X, expected = scores_of(lambda columns=columns: images(rng, 24)[:, columns], k)
        expect_directions(principal_scores(X, k), expected)
