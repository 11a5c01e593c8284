import numpy as np
import pytest
from choosing_components import k_by_cross_validation, k_by_scree, k_by_variance, scree_line, spectrum
from choosing_components_inputs import measurements
from datasets import cloud

from grader import expect, figures


@pytest.mark.points(0.5)
def test_spectrum(rng):
    """The spectrum lists the covariance matrix's eigenvalues, largest first."""
    for eigenvalues in ([9, 4, 2, 0.5], [30, 7, 1]):
        X, _ = cloud(rng, eigenvalues, samples=10)
        with expect.unchanged(X, "X"):
            found = spectrum(X)
        expect.close(found, eigenvalues, "The spectrum")


def test_variance_rule():
    """The variance rule stops as soon as the threshold is reached."""
    eigenvalues = np.array([40.0, 16, 10, 6, 3, 2, 1.5, 1, 0.3, 0.2])
    with expect.unchanged(eigenvalues, "The eigenvalues"):
        found = [expect.number(k_by_variance(eigenvalues, threshold), "k") for threshold in (0.4, 0.8, 0.95)]
    expect.close(found, [1, 3, 6], "k for three thresholds")


@pytest.mark.points(0.5)
def test_scree_line():
    """The scree line is fitted to the tail, and extended back to the first component."""
    expect.close(scree_line(np.array([20, 9, 3.5, 3, 2, 1]), 3), [6, 5, 4, 3, 2, 1], "The line")
    expect.close(scree_line(np.array([20, 5.5, 3.5, 2.5, 2.5]), 4), [6, 5, 4, 3, 2], "The line")


def test_scree_rule():
    """The scree test stops at the first eigenvalue that is not above the line, or at the tail."""
    dips_below = k_by_scree(np.array([20, 9, 3.5, 3.1, 1.8, 1.1]), 3)
    rises_again = k_by_scree(np.array([30, 5.5, 5.4, 5.3, 3.1, 1.8, 1.1]), 3)
    reaches_tail = k_by_scree(np.array([40, 20, 10, 5.5, 3.5, 2.5, 2.5]), 4)
    found = [expect.number(k, "k") for k in (dips_below, rises_again, reaches_tail)]
    expect.close(found, [2, 1, 3], "k for three spectra")


def test_cross_validation():
    """Cross-validation gives each candidate's error, and picks the candidate with the least."""
    X, y = measurements(np.random.default_rng(1), samples=24, features=10)
    cases = [([1, 4, 7], 3, 4, [19.11576101, 2.42997918, 3.25621638]), ([5, 2], 2, 5, [3.31730124, 17.52554754])]
    for candidates, folds, best, expected in cases:
        k, errors = expect.parts(k_by_cross_validation(X.copy(), y.copy(), candidates, folds), "k", "errors")
        expect.close(errors, expected, "The errors")
        expect.integer(k, best, "k")


def figure_scree_plot(rng):
    """The scree plot, with the components that each rule keeps"""
    X, _ = cloud(rng, [12, 7, 4.5, 3, 1.6, 1.5, 1.42, 1.25, 1.13, 0.95, 0.82, 0.68], samples=40)
    values = expect.array(spectrum(X), (12,))
    j = np.arange(1, 13)
    shares = np.cumsum(values) / (values.sum() or 1)
    by_scree = j <= expect.number(k_by_scree(values.copy(), 6))
    by_variance = j <= expect.number(k_by_variance(values.copy(), 0.8))
    scree = figures.chart(
        figures.line(j, values, label="eigenvalues"),
        figures.line(j, scree_line(values.copy(), 6), label="line through the last six"),
        figures.points(j[by_scree], values[by_scree], label="kept"),
        title="Scree test",
        x_label="component",
        y_label="variance",
    )
    cumulative = figures.chart(
        figures.line(j, shares, label="running total"),
        figures.line([1, 12], [0.8, 0.8], label="80%"),
        figures.points(j[by_variance], shares[by_variance], label="kept"),
        title="Variance rule",
        x_label="component",
        y_label="share of the variance",
    )
    return [scree, cumulative]
