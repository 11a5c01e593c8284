import numpy as np
import pytest
from datasets import cloud
from power_pca import compare_with_eigh, power_iteration, power_pca
from power_pca_checks import (
    FAR,
    SPECTRUM,
    expect_comparison,
    expect_components,
    expect_eigenpair,
    expect_variances,
    tilted,
)

from grader import expect, figures


@pytest.mark.points(0.5)
def test_iteration_examples():
    """Power iteration finds the leading eigenpair of a 2 × 2 matrix."""
    expect_eigenpair(power_iteration(np.array([[17.0, 6.0], [6.0, 8.0]])), 20, [2, 1])
    expect_eigenpair(power_iteration(np.array([[14.0, -12.0], [-12.0, 46.0]])), 50, [1, -3])


def test_components(rng):
    """The components are the leading eigenvectors of the covariance matrix."""
    for k in (3, 2):
        X, axes = cloud(rng, SPECTRUM, samples=12, offset=FAR)
        expect_components(power_pca(X, k), axes[:k])


def test_variances(rng):
    """The variances are its leading eigenvalues."""
    for k in (3, 2):
        X, _ = cloud(rng, SPECTRUM, samples=12, offset=FAR)
        expect_variances(power_pca(X, k), SPECTRUM[:k])


@pytest.mark.points(0.5)
def test_comparison_examples(rng):
    """compare_with_eigh measures how far off a claim is."""
    X, axes = cloud(rng, [10, 5, 2, 1], samples=12)
    expect_comparison(compare_with_eigh(X, tilted(axes, [0.1, 0.6]), np.array([12.0, 5.5])), error=0.2, sine=0.6)
    expect_comparison(compare_with_eigh(X, tilted(axes, [0.3, 0.2]), np.array([10.0, 6.5])), error=0.3, sine=0.3)


def figure_ellipse(rng):
    """The components are the axes of the data's ellipse"""
    spectrum = np.array([9.0, 2.0])
    X, axes = cloud(rng, spectrum, samples=80)
    components, variances = power_pca(X.copy(), 2)
    lengths = 2 * np.sqrt(np.abs(expect.array(variances, (2,))))
    arrows = expect.array(components, (2, 2)) * lengths[:, None]
    arrows = np.vstack([arrows, -arrows])  # either sign is right
    angles = np.linspace(0, 2 * np.pi, 49)
    ellipse = (np.column_stack([np.cos(angles), np.sin(angles)]) * 2 * np.sqrt(spectrum)) @ axes
    return [
        figures.chart(
            figures.points(*(X - X.mean(axis=0)).T, label="centred data"),
            figures.line(*ellipse.T, label="two standard deviations"),
            figures.arrows(*arrows.T, label="components × 2√variance"),
            equal_axes=True,
        )
    ]
