import numpy as np
import pytest
from choosing_components import k_by_cross_validation, k_by_scree, k_by_variance, scree_line, spectrum
from choosing_components_inputs import measurements

from grader import expect


def test_spectrum_of_integers(rng):
    """The spectrum is right for integer data whose features differ in size, and of which one is constant."""
    X = rng.integers(0, 10, (12, 5)) * [2, 1, 9, 4, 0] + 50
    expect.close(spectrum(X), np.linalg.eigvalsh(np.cov(X.T))[::-1], "The spectrum")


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


def test_scree_rule_on_any_spectrum(rng):
    """The scree test can keep nothing, never resumes once it has stopped, and never enters the tail."""
    k = int(rng.integers(2, 6))
    cliff = list(np.geomspace(40, 0.5, k))
    spectra = [([-0.3, -0.2], 4), ([*cliff, -0.3, 0.3, 0.2], 5), ([60, *cliff], 6)]
    found = [expect.number(k_by_scree(scree(rng, heights, tail)[0], tail), "k") for heights, tail in spectra]
    expect.close(found, [0, k, k + 1], "k for several spectra")


def block_error(X, y, k, held_out):
    known = X[~held_out]
    Z = (X - known.mean(axis=0)) / known.std(axis=0)
    axes = np.linalg.svd(Z[~held_out], full_matrices=False)[2][:k]
    design = np.column_stack([np.ones(len(X)), Z @ axes.T])
    weights = np.linalg.lstsq(design[~held_out], y[~held_out])[0]
    return np.mean((design[held_out] @ weights - y[held_out]) ** 2)


@pytest.mark.points(2)
def test_cross_validation_on_new_data(rng):
    """Cross-validation fits every step to the training blocks alone, on any data."""
    X, y = measurements(rng, samples=32, features=11)
    blocks = np.arange(32) // 8
    errors = {k: np.mean([block_error(X, y, k, blocks == block) for block in range(4)]) for k in (4, 9)}
    candidates = sorted(errors, key=errors.get, reverse=True)
    with expect.unchanged(X, "X"), expect.unchanged(y, "y"):
        k, found = expect.parts(k_by_cross_validation(X, y, list(candidates), 4), "k", "errors")
    expect.close(found, [errors[each] for each in candidates], "The errors")
    expect.integer(k, candidates[-1], "k")
