import numpy as np
import pytest
from datasets import cloud, demanding_clouds, unsorted_cloud
from variance_reconstruction import best_line, projected_variance, reconstruction_error

from grader import expect

pytestmark = pytest.mark.points(0.5)
SINE = 1e-3


def directions(rng):
    """Yield (X, direction, variance, error) for tall and wide data, with a unit direction first."""
    for samples, spectrum, length in [(9, [8, 5, 2, 1], 1), (30, [6, 1], 7), (4, [7, 3, 1, 0, 0, 0], 0.01)]:
        spectrum = rng.uniform(1, 2) * np.array(spectrum)
        yield slanted(rng, *cloud(rng, spectrum, samples), spectrum, length)
    for demanding, length in zip(demanding_clouds(rng), (1e7, 1e-7, 1.000005), strict=True):
        yield slanted(rng, *demanding, length)
    X, axes = cloud(rng, [1e4, 0.03], samples=5)
    yield X, -axes[0], 1e4, 0.03


def slanted(rng, X, axes, spectrum, length):
    weights = rng.uniform(0.5, 1, len(spectrum))
    weights /= np.linalg.norm(weights)
    variance = weights**2 @ spectrum
    return X, length * weights @ axes, variance, spectrum.sum() - variance


def expect_line(X, axis):
    mean, u = expect.parts(best_line(X.copy()), "mean", "u")
    expect.close(mean, X.mean(axis=0), "The mean")
    expect.same_direction(u, axis, "The direction", sine=SINE)
    expect.unit(u, "The direction", atol=1e-3)


def test_variance(rng):
    """The variance is right in any dimension, for any direction."""
    for X, direction, variance, _ in directions(rng):
        expect.close(projected_variance(X, direction), variance, "The variance", atol=0)


def test_error(rng):
    """The error is right in any dimension, for any direction."""
    for X, direction, _, error in directions(rng):
        expect.close(reconstruction_error(X, direction), error, "The error", atol=0)


@pytest.mark.points(1)
@pytest.mark.parametrize("wide", [False, True], ids=["tall", "wide"])
def test_line(rng, wide):
    """The best line is right in any dimension, in whatever order a solver lists the eigenvalues."""
    # The gap after the first variance is wide enough for 50 steps of the power method.
    X, axes = cloud(rng, [9, 4, 1, 0, 0, 0], samples=4) if wide else unsorted_cloud(rng, [9, 6.5, 6, 3, 1], samples=12)
    expect_line(X, axes[0])
    if not wide:
        for samples, features in [(3, 2), (15, 6), (250, 12)]:
            X, axes = cloud(rng, np.linspace(0.75, 0.7, features) + np.eye(features)[0] / 4, samples, offset=100)
            expect_line(X, axes[0])
        # The best direction is orthogonal to a start of ones, and to the first and last axes. One feature is constant.
        arms = np.array([[0.0, 2, -2, 0, 0], [1, 1, 1, 0, 1]])
        expect_line(np.vstack([arms, -arms, np.zeros(5)]), arms[0])


@pytest.mark.needs("test_variance_examples", "test_error_examples", "test_line_examples")
def test_arguments(rng):
    """Arguments are left unchanged, and may hold integers."""
    X, axes = cloud(rng, [9, 4, 1], samples=8)
    direction = 2 * axes[0]
    with expect.unchanged(X, "X"), expect.unchanged(direction, "direction"):
        projected_variance(X, direction)
        reconstruction_error(X, direction)
        best_line(X)
    X = np.array([[0, 0], [3, 4], [3, 4], [9, 12]]) + rng.integers(1, 20, size=2)
    expect.close(projected_variance(X.copy(), np.array([1, 0])), 14.25, "The variance")
    expect.close(reconstruction_error(X.copy(), np.array([0, -2])), 14.25, "The error")
    expect_line(X, [3, 4])
