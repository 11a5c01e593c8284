import numpy as np
import pytest
from comparisons import expect_rows
from datasets import symmetric
from spectral_theorem import spectral_decomposition
from spectral_theorem_checks import expect_eigenpairs, expect_eigenvalues, expect_orthogonal_choice

from grader import expect


def spectrum(rng, n, smallest):
    return (smallest + np.cumsum(rng.uniform(1, 2, n)))[::-1]


def skew_under_eig(rng, values):
    """A matrix for which `eig` chooses real eigenvectors that are independent, but clearly not orthogonal."""
    for _ in range(200):
        A, _ = symmetric(rng, values)
        found, vectors = np.linalg.eig(A)
        if not found.imag.any() and 1.2 < np.linalg.cond(vectors) < 100:
            break
    return A


def test_positive_eigenvalues(rng):
    """Larger matrices with distinct positive eigenvalues.

    A is left unchanged.
    """
    for n in (7, 5, 1):
        values = spectrum(rng, n, 0)
        A, vectors = symmetric(rng, values)
        with expect.unchanged(A, "A"):
            result = spectral_decomposition(A)
        expect_eigenpairs(result, values, vectors)
    for values in (spectrum(rng, 10, 0), [5e-5, 3e-5, 1e-5], [9e3, 2.003, 2, 4e-4]):
        A, vectors = symmetric(rng, values)
        expect_rows(expect_eigenvalues(spectral_decomposition(A), values).T, vectors, "The columns of Q", atol=1e-4)


@pytest.mark.points(0.5)
def test_negative_eigenvalues(rng):
    """Negative eigenvalues keep their sign, and come last."""
    for n in (6, 4):
        values = spectrum(rng, n, 0)
        values -= values[1]  # one positive, one zero, the rest negative
        values[-1] -= 2
        A, vectors = symmetric(rng, values)
        expect_eigenpairs(spectral_decomposition(A), values, vectors)
    # An SVD can't tell these two eigenvectors apart.
    expect_eigenpairs(spectral_decomposition(np.array([[0.0, 3.0], [3.0, 0.0]])), [3, -3], [[1, 1], [1, -1]])


def test_repeated_eigenvalues(rng):
    """Q is orthogonal when eigenvalues repeat."""
    for repeats in ([3, 1, 2], [1, 3]):
        values = np.repeat(spectrum(rng, len(repeats), 0), repeats)
        A = skew_under_eig(rng, values)
        expect_orthogonal_choice(spectral_decomposition(A.copy()), A, values)
    values = np.array([0, 0, -2, -2]) * rng.uniform(1, 2)
    A = skew_under_eig(rng, values)
    expect_orthogonal_choice(spectral_decomposition(A.copy()), A, values)
    Q = expect_eigenvalues(spectral_decomposition(np.zeros((2, 2))), [0, 0])
    expect.orthonormal(Q, "Q", atol=1e-3)


@pytest.mark.points(0.5)
def test_integer_matrices(rng):
    """Matrices of integers, one of them diagonal with two equal entries."""
    low, middle, high = np.cumsum(rng.integers(1, 4, 3))
    vectors = np.array([[2, 3, 6], [6, 2, -3], [3, -6, 2]])  # each of length 7
    A = vectors.T @ np.diag([high, middle, low]) @ vectors
    expect_eigenpairs(spectral_decomposition(A), 49 * np.array([high, middle, low]), vectors)
    A = np.diag([low, high, low, middle])
    expect_orthogonal_choice(spectral_decomposition(A.copy()), A, [high, middle, low, low])
    golden = (1 + 5**0.5) / 2
    expect_eigenpairs(
        spectral_decomposition(np.array([[2, 1], [1, 1]])), [1 + golden, 2 - golden], [[golden, 1], [-1, golden]]
    )
