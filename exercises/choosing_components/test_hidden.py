from itertools import combinations

import numpy as np
import pytest
from choosing_components import k_by_cross_validation, k_by_scree, k_by_variance, scree_line, spectrum
from choosing_components_inputs import measurements
from comparisons import leaving_arguments
from datasets import demanding_clouds

from grader import expect


def test_spectrum_of_integers(rng):
    """The spectrum is right for integer data with a constant feature, and for data in any units."""
    X = rng.integers(0, 10, (12, 5)) * [2, 1, 9, 4, 0] + 50
    expect.close(spectrum(X), np.linalg.eigvalsh(np.cov(X.T))[::-1], "The spectrum")
    for X, _, eigenvalues in demanding_clouds(rng):
        expect.close(spectrum(X), eigenvalues, "The spectrum", atol=1e-14 * eigenvalues[0])


def test_variance_rule_at_any_threshold(rng):
    """The variance rule can keep one component, some or all, of integer eigenvalues too."""
    eigenvalues = np.sort(rng.choice(np.arange(5, 200), 14, replace=False))[::-1].copy()
    reached = np.cumsum([0, *eigenvalues]) / eigenvalues.sum()
    counts = [1, int(rng.integers(3, 7)), int(rng.integers(7, 12)), 14]
    # Each lies just inside its range, at either end, so that rounded shares give another count.
    cases = [(k, threshold) for k in counts for threshold in (reached[k - 1] + 1e-4, reached[k] - 1e-4)]
    counts, thresholds = zip(*cases, strict=True)
    found = [expect.number(k_by_variance(eigenvalues.copy(), float(each)), "k") for each in thresholds]
    expect.close(found, counts, "k for several thresholds")
    tiny = np.array([60006, 29991, 9998, 5, 0]) * 1e-19
    found = [expect.number(k_by_variance(tiny.copy(), each), "k") for each in (0.60004, 0.9, 0.99999)]
    expect.close(found, [1, 3, 4], "k for several thresholds")


def scree(rng, heights, tail):
    """Return (eigenvalues, line): the first eigenvalues stand `heights` steps above a line that fits the tail."""
    line = np.arange(len(heights) + tail, 0, -1) + rng.uniform(1, 2)
    # Second differences are orthogonal to every line, so the fit ignores them. The tail starts above the line.
    wobble = np.convolve(rng.uniform(0.03, 0.1, tail - 2), [1, -2, 1]) if tail > 2 else np.zeros(2)
    step = rng.uniform(0.05, 0.5)
    return (line + np.concatenate([heights, wobble])) * step, line * step


def test_scree_line_of_any_tail(rng):
    """The line is the least-squares fit to the whole tail, short or long."""
    for tail in (6, 2):
        eigenvalues, line = scree(rng, [30, 12, 5, -0.3], tail)
        with expect.unchanged(eigenvalues, "The eigenvalues"):
            found = scree_line(eigenvalues, tail)
        expect.close(found, line, "The line")
    eigenvalues, line = scree(rng, [30], 14)
    expect.close(scree_line(1e-14 * eigenvalues, 14), 1e-14 * line, "The line", atol=0)
    expect.close(scree_line(np.array([20, 9, 3, 1, 0]), 3), np.array([35, 26, 17, 8, -1]) / 6, "The line")


def test_scree_rule_on_any_spectrum(rng):
    """The scree test can keep nothing, never resumes once it has stopped, and never enters the tail."""
    k = int(rng.integers(2, 6))
    cliff = list(np.geomspace(40, 0.5, k))
    spectra = [([-0.3, -0.2], 4), ([*cliff, -0.3, 0.3, 0.2], 5), ([60, *cliff], 6)]
    found = [expect.number(k_by_scree(scree(rng, heights, tail)[0], tail), "k") for heights, tail in spectra]
    expect.close(found, [0, k, k + 1], "k for several spectra")
    spectra = [([9, 2, 0.002, -0.002], 2, 1), ([9, 2, -0.3], 12, 1e-14), ([9], 5, 1)]
    found = [
        leaving_arguments(k_by_scree, unit * scree(rng, heights, tail)[0], tail) for heights, tail, unit in spectra
    ]
    found.append(k_by_scree(np.array([20, 9, 3, 1, 0]), 2))
    expect.close([expect.number(k, "k") for k in found], [3, 2, 1, 3], "k for several spectra")


def block_errors(X, y, held_out):
    """The mean squared error on the held-out rows, for every k from 1 to d."""
    known = X[~held_out]
    Z = (X - known.mean(axis=0)) / known.std(axis=0)
    U, s, Vt = np.linalg.svd(Z[~held_out], full_matrices=False)
    # The scores are uncorrelated, so each component adds its own term to the prediction.
    predicted = y[~held_out].mean() + np.cumsum(Z[held_out] @ Vt.T * (y[~held_out] @ U / s), axis=1)
    return np.mean((predicted - y[held_out, None]) ** 2, axis=0)


def errors_of(X, y):
    """The cross-validated error of every k, on two blocks."""
    first = np.arange(len(X)) < len(X) / 2
    return (block_errors(X, y, first) + block_errors(X, y, ~first)) / 2


def narrow_win(rng):
    """Return (X, y, candidates): integer data with tiny errors, on which the larger of two k is just the better."""
    while True:
        X, y = measurements(rng, samples=40, features=8)
        X, y = (100 * X).astype(int), 1e-6 * y
        errors = errors_of(X, y)
        for fewer, more in combinations(range(1, 9), 2):
            if 1.0001 < errors[fewer - 1] / errors[more - 1] < 1.005:
                return X, y, [more, fewer]


@pytest.mark.points(2)
def test_cross_validation_on_new_data(rng):
    """Cross-validation fits every step to the training blocks alone, on any data."""
    for X, y, candidates in [(*measurements(rng, samples=48, features=11), [4, 11]), narrow_win(rng)]:
        errors = errors_of(X, y)[np.subtract(candidates, 1)]
        with expect.unchanged(X, "X"), expect.unchanged(y, "y"), expect.unchanged(candidates, "The candidates"):
            k, found = expect.parts(k_by_cross_validation(X, y, candidates, 2), "k", "errors")
        expect.close(found, errors, "The errors", atol=0)
        expect.integer(k, candidates[errors.argmin()], "k")
