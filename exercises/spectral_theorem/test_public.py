import numpy as np
import pytest
from spectral_theorem import spectral_decomposition
from spectral_theorem_checks import expect_eigenpairs, expect_orthogonal_choice, factors

from grader import figures


@pytest.mark.points(0.5)
def test_small_matrices():
    """A 3 × 3 matrix with the eigenvalues 2, 1 and −5, and a 2 × 2 one with 7 and 2."""
    vectors = np.array([[2, 3, 6], [6, 2, -3], [3, -6, 2]]) / 7
    A = vectors.T @ np.diag([2, 1, -5]) @ vectors
    expect_eigenpairs(spectral_decomposition((A + A.T) / 2), [2, 1, -5], vectors)
    expect_eigenpairs(spectral_decomposition(np.array([[3.0, 2.0], [2.0, 6.0]])), [7, 2], [[1, 2], [2, -1]])


@pytest.mark.points(0.5)
def test_a_repeated_eigenvalue():
    """Matrices with 2 on the diagonal and 1 elsewhere, whose eigenvalue 1 is repeated."""
    for n in (3, 4):
        A = np.eye(n) + 1
        expect_orthogonal_choice(spectral_decomposition(A.copy()), A, [n + 1] + [1] * (n - 1))


def figure_ellipse():
    """A symmetric matrix stretches the unit circle along its eigenvectors."""
    A = np.array([[2.0, 0.8], [0.8, 1.0]])
    Q, Lambda = factors(spectral_decomposition(A), 2)
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.array([np.cos(angles), np.sin(angles)])
    axes = Q @ Lambda
    return [
        figures.chart(
            figures.line(*circle, label="unit circle"),
            figures.line(*(axes @ Q.T @ circle), label="its image under Q Λ Qᵀ"),
            figures.arrows(*np.hstack([axes, -axes]), label="± eigenvalue × eigenvector"),
            equal_axes=True,
        )
    ]
