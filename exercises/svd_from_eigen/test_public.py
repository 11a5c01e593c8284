import numpy as np
import pytest
from svd_from_eigen import condition_number, rank, thin_svd
from svd_from_eigen_checks import expect_infinite, expect_svd, with_singular_values

from grader import expect, figures


@pytest.mark.points(0.5)
def test_known_singular_values(rng):
    """The SVDs of three tall matrices of full rank."""
    for shape, values in [((7, 5), [9, 7, 4, 3, 2]), ((6, 4), [8, 5, 2, 0.5]), ((5, 3), [6, 3, 1])]:
        A = with_singular_values(rng, shape, values)
        expect_svd(thin_svd(A.copy()), A, values)


@pytest.mark.points(0.25)
def test_known_deficient_rank(rng):
    """The SVDs of a 9 × 8 matrix of rank 3, and of a wide one."""
    for shape, values in [((9, 8), [7, 4, 2]), ((4, 9), [8, 6, 3, 2])]:
        A = with_singular_values(rng, shape, values)
        expect_svd(thin_svd(A.copy()), A, values)


@pytest.mark.points(0.25)
def test_known_ranks(rng):
    """The ranks of a multiplication table, and of two other matrices."""
    expect.integer(rank(np.outer(np.arange(1.0, 8), np.arange(1.0, 7))), 1, "The rank")
    expect.integer(rank(with_singular_values(rng, (5, 3), [4, 2, 1])), 3, "The rank")
    expect.integer(rank(with_singular_values(rng, (4, 4), [100, 0.01, 1e-5])), 2, "The rank")


@pytest.mark.points(0.25)
def test_known_condition_numbers(rng):
    """The condition numbers of a matrix with the singular values 6, 3 and 0.5, and of a singular matrix."""
    expect.close(
        condition_number(with_singular_values(rng, (5, 3), [6, 3, 0.5])), 12, "The condition number", atol=1e-4
    )
    expect_infinite(condition_number(np.array([[1.0, 2.0], [2.0, 4.0]])))


def figure_circle_to_ellipse():
    """A matrix takes the perpendicular vectors v to the perpendicular vectors σ u."""
    A = np.array([[2.0, 1.2], [0.2, 1.0]])
    U, s, Vt = expect.parts(thin_svd(A.copy()), "U", "s", "Vt")
    V, axes = expect.array(Vt, (2, 2)).T, expect.array(U, (2, 2)) * expect.array(s, (2,))
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.array([np.cos(angles), np.sin(angles)])
    views = [("The unit circle", circle, V, "± v"), ("Its image under A", A @ circle, axes, "± σ u")]
    return [
        figures.chart(
            figures.line(*curve), figures.arrows(*np.hstack([tips, -tips]), label=label), title=title, equal_axes=True
        )
        for title, curve, tips, label in views
    ]
