import numpy as np
import pytest
from matrix_powers import is_invertible, matrix_power, spectrum_of_power, trace_and_determinant
from matrix_powers_checks import expect_invariants, expect_power, expect_spectrum, expect_verdicts

from grader import expect, figures


@pytest.mark.points(0.5)
def test_power_examples():
    """matrix_power is right for a symmetric matrix, and for one that is not."""
    expect_power(matrix_power(np.array([[5.0, 2.0], [2.0, 2.0]]), 3), [[173, 86], [86, 44]])
    expect_power(matrix_power(np.array([[1.0, 2.0], [3.0, 0.0]]), 4), [[55, 26], [39, 42]])


@pytest.mark.points(0.25)
def test_spectrum_examples():
    """spectrum_of_power finds real and complex eigenvalues."""
    expect_spectrum(spectrum_of_power(np.array([[1.0, 2.0], [3.0, 0.0]]), 3), [27, -8])
    expect_spectrum(spectrum_of_power(np.array([[1.0, -2.0], [2.0, 1.0]]), 2), [-3 + 4j, -3 - 4j])


@pytest.mark.points(0.25)
def test_invariant_examples():
    """Trace and determinant follow from the eigenvalues."""
    expect_invariants(trace_and_determinant(np.array([4.0, -2.0, 3.0])), 5, -24)
    expect_invariants(trace_and_determinant(np.array([1 + 2j, 1 - 2j])), 2, 5)


@pytest.mark.points(0.25)
def test_invertible_examples():
    """A matrix is invertible unless an eigenvalue is zero."""
    invertible = {"positive eigenvalues": [3.0, 1.0], "a negative eigenvalue": [3.0, -1.0]}
    singular = {"an eigenvalue of 0": [3.0, 0.0], "an eigenvalue that is 0 but for rounding": [3.0, 2e-16]}
    expect_verdicts(is_invertible, invertible, singular)


def figure_powers():
    """Powers squeeze the unit circle towards the leading eigenvector"""
    A = np.array([[1.0, 0.3], [0.1, 0.8]])
    angles = np.linspace(0, 2 * np.pi, 37)
    circle = np.array([np.cos(angles), np.sin(angles)])
    images = [
        figures.line(*expect.array(matrix_power(A.copy(), k), (2, 2)) @ circle, label=f"k = {k}") for k in (0, 2, 6)
    ]
    return [figures.chart(*images, figures.arrows([0.95, -0.71], [0.32, 0.71], label="eigenvectors"), equal_axes=True)]
