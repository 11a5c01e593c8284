import numpy as np
import pytest
from datasets import cloud
from variance_reconstruction import best_line, projected_variance, reconstruction_error

from grader import expect, figures

pytestmark = pytest.mark.points(0.5)


def test_variance_examples(rng):
    """projected_variance is the variance along a direction of any length."""
    X, axes = cloud(rng, [9, 4, 1], samples=10)
    expect.close(projected_variance(X.copy(), axes[0].copy()), 9, "The variance")
    expect.close(projected_variance(X.copy(), axes[1] + axes[2]), 2.5, "The variance")


def test_error_examples(rng):
    """reconstruction_error measures what lies off the line."""
    X, axes = cloud(rng, [9, 4, 1], samples=10)
    expect.close(reconstruction_error(X.copy(), axes[0].copy()), 5, "The error")
    expect.close(reconstruction_error(X.copy(), axes[1] + axes[2]), 11.5, "The error")


def test_line_examples(rng):
    """The best line runs through the mean, along the longest axis of the cloud."""
    for spectrum in ([9, 4, 1], [5, 1]):
        X, axes = cloud(rng, spectrum, samples=10)
        mean, u = expect.parts(best_line(X.copy()), "mean", "u")
        expect.close(mean, X.mean(axis=0), "The mean")
        expect.same_direction(u, axes[0], "The direction", sine=1e-3)


def figure_angles(rng):
    """Variance and error against the angle of the line: their sum is constant"""
    X, _ = cloud(rng, [4, 1], samples=12)
    degrees = np.arange(0, 181, 10)
    directions = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    variances = np.array([expect.number(projected_variance(X.copy(), u.copy())) for u in directions])
    errors = np.array([expect.number(reconstruction_error(X.copy(), u.copy())) for u in directions])
    return [
        figures.chart(
            figures.line(degrees, variances, label="variance"),
            figures.line(degrees, errors, label="error"),
            figures.line(degrees, variances + errors, label="sum"),
            x_label="angle in degrees",
        )
    ]


def figure_line(rng):
    """The best line through a cloud"""
    X, _ = cloud(rng, [4, 0.5], samples=40)
    mean, u = (expect.array(part, (2,)) for part in expect.parts(best_line(X.copy()), "mean", "u"))
    ends = mean + np.outer([-5, 5], u)
    return [figures.chart(figures.points(*X.T, label="samples"), figures.line(*ends.T, label="line"), equal_axes=True)]
