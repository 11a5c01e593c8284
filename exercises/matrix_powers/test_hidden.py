import numpy as np
import pytest
from comparisons import leaving_arguments
from datasets import similar, symmetric
from matrix_powers import is_invertible, matrix_power, spectrum_of_power, trace_and_determinant
from matrix_powers_checks import expect_invariants, expect_power, expect_spectrum, expect_verdicts

from grader import expect


def real_spectrum(rng):
    values = rng.uniform(1, 1.2, 4) * [1.5, -1.2, 0.9, 0.5]
    return similar(rng, np.diag(values)), values


def complex_spectrum(rng):
    x, y, z = rng.uniform(1, 1.2, 3) * [1, 0.5, -0.8]
    return similar(rng, np.array([[x, -y, 0], [y, x, 0], [0, 0, z]])), np.array([x + y * 1j, x - y * 1j, z])


def repeated_and_zero(rng):
    values = rng.uniform(1, 1.2) * np.array([1.5, 1.5, -1, 0, 0.5])
    return symmetric(rng, values)[0], values


def defective(rng):
    values = rng.uniform(1, 2) * np.array([1, 1, 1, -0.5])
    return np.diag(values) + np.triu(rng.uniform(1, 2, (4, 4)), 1), values


def large_integers(rng):
    size = rng.integers(100_000, 200_000)
    return size * np.array([[1, 2], [3, 0]]), size * np.array([3.0, -2.0])


@pytest.mark.points(0.75)
@pytest.mark.parametrize("make", [real_spectrum, complex_spectrum, repeated_and_zero])
def test_power(rng, make):
    """matrix_power is right for real, complex, repeated and zero eigenvalues, from k = 0 up."""
    A, _ = make(rng)
    for k in (5, 12, 1, 0):
        expect_power(matrix_power(A.copy(), k), np.linalg.matrix_power(A, k))
    expect_power(matrix_power(1e-9 * A, 2), 1e-18 * A @ A)


@pytest.mark.points(0.25)
@pytest.mark.needs("test_power_examples")
def test_power_of_integers():
    """A matrix of integers can have a power that is too large for integers."""
    A = np.array([[1, 2], [3, 0]])
    for k in (5, 60):
        expect_power(matrix_power(A.copy(), k), np.linalg.matrix_power(1.0 * A, k))
    turn = np.array([[0, -1], [1, 1]])  # its sixth power is I
    expect_power(matrix_power(turn.copy(), 301), turn)


@pytest.mark.points(0.75)
@pytest.mark.parametrize("make", [real_spectrum, complex_spectrum, defective, large_integers])
def test_spectrum(rng, make):
    """spectrum_of_power gives every eigenvalue, as often as it repeats."""
    A, values = make(rng)
    for k in (3, 4):
        expect_spectrum(spectrum_of_power(A.copy(), k), values**k)
    if make is real_spectrum:
        expect_spectrum(spectrum_of_power(A / 100, 7), (values / 100) ** 7)
        A, values = repeated_and_zero(rng)
        expect_spectrum(spectrum_of_power(A, 1), values)
    if make is complex_spectrum:
        expect_spectrum(spectrum_of_power(1e-9 * A, 1), 1e-9 * values)
        expect_spectrum(spectrum_of_power(np.array([[1, -2], [2, 1]]), 3), [-11 - 2j, -11 + 2j])


@pytest.mark.points(0.25)
def test_invariants(rng):
    """Trace and determinant are right for any spectrum, complex or of integers."""
    for make in (real_spectrum, complex_spectrum):
        A, values = make(rng)
        expect_invariants(trace_and_determinant(values), np.trace(A), np.linalg.det(A))
    expect_invariants(trace_and_determinant(np.array([3, 3, 0, -2])), 4, 0)
    for values in (rng.integers(10**3, 10**4, 4) * [1, -1, 1, 2], rng.uniform(1, 2, 3) * [3e-11, -1e-11, 2e-11]):
        trace, determinant = np.sum(1.0 * values), np.prod(1.0 * values)
        expect_invariants(leaving_arguments(trace_and_determinant, values), trace, determinant)


@pytest.mark.points(0.5)
def test_invertible(rng):
    """Whether an eigenvalue counts as zero depends on its modulus, relative to the largest."""
    size = rng.uniform(1, 2)
    invertible = {
        "negative eigenvalues": [-size, -2],
        "imaginary eigenvalues": [size * 1j, -size * 1j, 1],
        "eigenvalues that are all tiny": [size * 1e-13, 3e-13],
        "eigenvalues with a tiny product": [size] + [1e-3] * 8,
        "an eigenvalue just above the limit": [size, size * 1.5e-10],
    }
    singular = {
        "an eigenvalue of 0": [2, 0, -1],
        "an eigenvalue just below the limit": [-size, size * 0.7e-10, 0.1],
        "an eigenvalue that is 0 but for the rounding of large numbers": [1e-3, size * 1e12],
        "the zero matrix": [0.0, 0.0],
    }
    expect_verdicts(is_invertible, invertible, singular)
    invertible = {"one eigenvalue": [-3], "large integers": [2**32, 2**32], "imaginary eigenvalues alone": [2j, -2j]}
    singular = {
        "an eigenvalue exactly at the limit": [1e-10, 1.0],
        "a small eigenvalue beside huge imaginary ones": [1e12j, -1e12j, size],
        "an eigenvalue just below the limit, beside several large ones": [2, 1, 1, 1, 1.9e-10],
    }
    invertible["an eigenvalue just above the limit, beside several large ones"] = [2, 2, 2, 2, 2.1e-10]
    expect_verdicts(is_invertible, invertible, singular)
    for values in ([2.0, -3.0, 1.0], [1 + 2j, 1 - 2j, -1]):
        leaving_arguments(is_invertible, np.array(values))


@pytest.mark.points(0.25)
@pytest.mark.needs("test_power_examples", "test_spectrum_examples")
def test_arguments(rng):
    """The matrix is left unchanged."""
    A, values = real_spectrum(rng)
    with expect.unchanged(A, "A"):
        power, spectrum = matrix_power(A, 6), spectrum_of_power(A, 6)
    expect_power(power, np.linalg.matrix_power(A, 6))
    expect_spectrum(spectrum, values**6)
