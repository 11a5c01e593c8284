import numpy as np
import pca_from_scratch as student
import pytest
from comparisons import expect_axes, expect_rows, leaving_arguments
from datasets import cloud, demanding_clouds, orthonormal_rows, unsorted_cloud
from pca_from_scratch_checks import ROADS, expect_pca, expect_variances
from sklearn.decomposition import PCA

from grader import expect


def spectrum(rng, count):
    return np.cumsum(rng.uniform(1, 3, count))[::-1]


def expect_same_variances(road, X, other, k):
    """Two forms of the same data get the same variances. A divisor that is always wrong has cost its points already."""
    _, variances = expect.parts(getattr(student, road)(other, k), "components", "variances")
    expected = expect.array(variances, (k,), f"The variances from {road}")
    _, found = expect.parts(leaving_arguments(getattr(student, road), X, k), "components", "variances")
    expect.close(found, expected, f"The variances from {road}", atol=2e-4)


@pytest.mark.points(2)
@pytest.mark.parametrize("road", ROADS)
def test_like_scikit_learn(rng, road):
    """Both roads agree with scikit-learn's PCA.

    X is left unchanged.
    """
    for features, samples, k in [(8, 12, 6), (4, 30, 1)]:
        variances = spectrum(rng, features)
        variances[0] = 1.05 * variances[1]  # eig nearly always puts a clear winner first
        X, _ = unsorted_cloud(rng, variances, samples)
        fitted = PCA(k, svd_solver="full").fit(X)
        with expect.unchanged(X, f"The X given to {road}"):
            result = getattr(student, road)(X, k)
        expect_pca(result, fitted.components_, fitted.explained_variance_, road)
    expect_axes(expect.parts(result, "components", "variances")[0], 2, f"The components from {road}")
    far = *cloud(rng, [9, 4, 1], 6, offset=5e4), [9, 4, 1]  # too far from the origin for single precision
    for X, axes, variances in [*demanding_clouds(rng), far]:
        components = expect_variances(getattr(student, road)(X, len(axes)), variances, road)
        expect_rows(components, axes, f"The components from {road}", atol=1e-4)
    if road == "pca_by_svd":
        X, _ = cloud(rng, [1e16, 2, 1], 10)
        _, found = expect.parts(student.pca_by_svd(X, 3), "components", "variances")
        accurate = np.allclose(expect.array(found, (3,), "The variances")[1:], [2, 1], atol=1e-4)
        expect.that(accurate, "pca_by_svd loses small variances beside a huge one.", observed="squared")


@pytest.mark.parametrize("road", ROADS)
def test_more_features_than_samples(rng, road):
    """Both roads work with more features than samples."""
    for features, samples, k in [(15, 6, 3), (9, 5, 4)]:
        variances = np.pad(spectrum(rng, samples - 1), (0, features - samples + 1))
        X, axes = cloud(rng, variances, samples)
        result = getattr(student, road)(X, k)
        components, _ = expect.parts(result, "components", "variances", what=f"The result of {road}")
        what = f"The components from {road}"
        # Rounding decides the eigenvectors of zero, so where they get mixed in, only that fact is evidence.
        stray = expect.array(components, (k, features), what) @ axes[samples - 1 :].T
        expect.that(np.abs(stray).max() < 0.01, f"{what} lean where the samples don't vary.", observed=False)
        expect_pca(result, axes[:k], variances[:k], road, any_divisor=True)
    expect_same_variances(road, X, X @ axes[:k].T, k)


@pytest.mark.parametrize("road", ROADS)
def test_equal_variances(rng, road):
    """Both roads work when two variances are equal."""
    for least in (1, 4):
        short, tied, long = np.cumsum(rng.integers(least, least + 3, 3))
        arms = np.diag([short, long, tied, tied])
        X = np.vstack([arms, -arms]) + rng.integers(5, 20, 4).astype(float)
        result = getattr(student, road)(X, 3)
        components = expect_variances(result, np.square([long, tied, tied]), road, any_divisor=True)
        components = expect.array(components, (3, 4), f"The components from {road}")
        expect.same_direction(components[0], [0, 1, 0, 0], f"The first component from {road}", sine=1e-3)
        expect.same_subspace(components[1:], np.eye(4)[2:], f"The tied components from {road}", sine=1e-3)
        expect.orthonormal(components, f"The components from {road}", atol=1e-3)


@pytest.mark.parametrize("road", ROADS)
def test_integer_data(rng, road):
    """Both roads work on integers, and with a constant feature."""
    for variances, k in [([900, 400, 100, 25], 2), ([800, 300, 50], 3)]:
        X = cloud(rng, variances, 13, offset=50)[0].round().astype(int)
        fitted = PCA(k, svd_solver="full").fit(X)
        result = getattr(student, road)(X, k)
        expect_pca(result, fitted.components_, fitted.explained_variance_, road, any_divisor=True)
    expect_same_variances(road, X, X.astype(float), k)
    result, axes = getattr(student, road)(np.insert(X, 1, 7, axis=1), k), np.insert(fitted.components_, 1, 0, axis=1)
    expect_pca(result, axes, fitted.explained_variance_, road, any_divisor=True)


@pytest.mark.points(1.5)
def test_project(rng):
    """Scores are the coordinates of the centred data, which may be floats or integers.

    The arguments are left unchanged.
    """
    for X, k in [(rng.normal(10, 3, (9, 5)), 3), (rng.integers(0, 30, (7, 4)), 4)]:
        components = orthonormal_rows(rng, k, X.shape[1])
        expected = (X - X.mean(axis=0)) @ components.T
        with expect.unchanged(X, "The X given to project"), expect.unchanged(components, "The components"):
            scores = student.project(X, components)
        expect.close(scores, expected, "The scores", atol=1e-4)
    for X, k in [
        (rng.normal(1e5, 3, (4, 4)), 1),
        (rng.normal(10, 3, (1, 5)), 2),
        (rng.normal(0.002, 0.002, (3, 6)), 4),
    ]:
        components = orthonormal_rows(rng, k, X.shape[1])
        scores = student.project(X.copy(), components)
        expect.close(scores, (X - X.mean(axis=0)) @ components.T, "The scores", atol=1e-4)
        expect_axes(scores, 2, "The scores")


def test_reconstruct(rng):
    """Points are rebuilt from their scores, the components and the mean.

    The arguments are left unchanged.
    """
    for scores, features in [(rng.normal(0, 3, (8, 2)), 5), (rng.integers(-9, 9, (6, 4)), 4)]:
        components, mean = orthonormal_rows(rng, scores.shape[1], features), rng.normal(10, 3, features)
        expected = scores @ components + mean
        points = leaving_arguments(student.reconstruct, scores, components, mean)
        expect.close(points, expected, "The reconstructed points", atol=1e-4)
    scores, components, mean = rng.normal(0, 3, (1, 2)), orthonormal_rows(rng, 2, 3), rng.integers(-9, 9, 3)
    expected = scores @ components + mean
    expect.close(student.reconstruct(scores, components, mean), expected, "The reconstructed points", atol=1e-4)
