import numpy as np
import pytest
from comparisons import expect_rows, leaving_arguments
from svd_from_eigen import condition_number, rank, thin_svd
from svd_from_eigen_checks import expect_infinite, expect_svd, with_singular_values

from grader import expect


def spectrum(rng, count):
    return np.cumsum(rng.uniform(1, 2, count))[::-1]


@pytest.mark.points(0.5)
def test_full_rank(rng):
    """SVDs of tall and square matrices, of floats and of integers.

    A is left unchanged.
    """
    cases = [with_singular_values(rng, shape, spectrum(rng, shape[1])) for shape in [(9, 6), (7, 7), (4, 1)]]
    whole = rng.integers(-2, 3, (5, 3)) + np.eye(5, 3, dtype=int) * [40, 25, 10]
    for A in [*cases, whole]:
        values = np.linalg.svd(A, compute_uv=False)
        with expect.unchanged(A, "A"):
            result = thin_svd(A)
        expect_svd(result, A, values)
    U, _, Vt = np.linalg.svd(cases[0], full_matrices=False)
    found = expect.parts(thin_svd(cases[0]), "U", "s", "Vt")
    expect_rows(expect.array(found[0], U.shape, "U").T, U.T, "The columns of U", atol=1e-4)
    expect_rows(found[2], Vt, "The rows of Vt", atol=1e-4)


@pytest.mark.points(0.5)
def test_wide(rng):
    """SVDs of matrices with more columns than rows."""
    for shape in [(6, 14), (5, 8), (1, 4)]:
        values = spectrum(rng, shape[0])
        A = with_singular_values(rng, shape, values)
        expect_svd(thin_svd(A.copy()), A, values)


@pytest.mark.points(0.5)
def test_deficient_rank(rng):
    """SVDs of matrices whose rank is below min(m, n), at any scale."""
    for shape, count in [((16, 14), 5), ((7, 10), 4), ((5, 5), 1)]:
        values = spectrum(rng, count)
        A = with_singular_values(rng, shape, values)
        expect_svd(thin_svd(A.copy()), A, values)
    for scale in (2.0**-39, 2.0**39):
        values = scale * np.array([1.5, 0.7])
        A = with_singular_values(rng, (5, 4), values)
        expect_svd(thin_svd(A.copy()), A, values)
    A = with_singular_values(rng, (6, 5), [10, 5, 3e-5, 7e-6])
    expect_svd(thin_svd(A.copy()), A, [10, 5, 3e-5])


@pytest.mark.points(0.25)
@pytest.mark.needs("test_full_rank")
def test_repeated_singular_values(rng):
    """SVDs of matrices with equal singular values.

    Many orthonormal v are then right, though `eig` needn't find them. Each u must fit the v that you chose.
    """
    for shape, repeats in [((7, 5), [1, 3, 1]), ((6, 6), [4, 2])]:
        values = np.repeat(spectrum(rng, len(repeats)), repeats)
        A = with_singular_values(rng, shape, values)
        result = thin_svd(A.copy())
        Vt = expect.array(expect.parts(result, "U", "s", "Vt")[2], (None, shape[1]), "Vt", complex_ok=True)
        # Rounding decides whether `eig` gives skew rows or complex ones, so a known mistake is recognised without them.
        orthonormal = np.abs(Vt @ Vt.T - np.eye(len(Vt))).max(initial=0) <= 1e-3
        expect.that(orthonormal, "The rows of Vt must be orthonormal, also for equal singular values.", observed="skew")
        expect_svd(result, A, values)


@pytest.mark.points(0.25)
def test_rank_threshold(rng):
    """The rank counts the singular values above a millionth of the largest."""
    for shape, values, expected in [((6, 5), [1, 0.5, 1e-4, 1.4e-6, 7e-7], 4), ((3, 7), [1, 7e-7], 1)]:
        expect.integer(leaving_arguments(rank, with_singular_values(rng, shape, values)), expected, "The rank")
    for values in ([1, 1, 1, 1, 1.4e-6], [2e-12, 1e-17]):
        expect.integer(rank(with_singular_values(rng, (5, 5), values)), len(values), "The rank")


@pytest.mark.points(0.25)
def test_rank_at_any_scale(rng):
    """Results don't depend on the units, even for integers, and a matrix of zeros has rank 0."""
    for shape, count, scale in [((5, 4), 4, 2.0**-40), ((7, 9), 2, 2.0**20)]:  # powers of 2 change no rounding
        A = with_singular_values(rng, shape, spectrum(rng, count))
        before, after = (expect.number(rank(factor * A), "The rank") for factor in (1, scale))
        expect.that(before == after, "Multiplying a matrix by a number must not change its rank.", observed="scale")
        expect.integer(after, count, "The rank")
    expect.integer(rank(np.zeros((3, 2))), 0, "The rank of a matrix of zeros")
    A = np.array([[2, 1], [2, -1], [1, 0]]) * 10**10  # orthogonal columns, whose squares are too large for integers
    expect.integer(rank(A.copy()), 2, "The rank")
    expect.close(condition_number(A.copy()), 3 / 2**0.5, "The condition number", atol=1e-4)
    expect_svd(thin_svd(A.copy()), A, [3e10, 2**0.5 * 1e10])


@pytest.mark.points(0.25)
def test_condition_number(rng):
    """Condition numbers of tall, square and wide matrices of full rank."""
    for shape in [(7, 4), (5, 5), (3, 8)]:
        values = spectrum(rng, min(shape))
        result = condition_number(with_singular_values(rng, shape, values))
        expect.close(result, values[0] / values[-1], "The condition number", atol=1e-4)
    for shape, scale in [((4, 2), 2.0**-39), ((2, 3), 2.0**36)]:
        result = leaving_arguments(condition_number, with_singular_values(rng, shape, [2.7185 * scale, scale]))
        expect.close(result, 2.7185, "The condition number", atol=1e-4)


@pytest.mark.points(0.25)
def test_infinite_condition_number(rng):
    """The condition number is infinite just when a singular value counts as zero."""
    for shape in [(6, 3), (3, 5)]:
        expect_infinite(condition_number(with_singular_values(rng, shape, [*spectrum(rng, 2), 7e-7])))
    result = condition_number(with_singular_values(rng, (4, 2), [1, 1e-4]))
    expect.close(result, 1e4, "The condition number", rtol=1e-4)
    result = condition_number(with_singular_values(rng, (4, 2), [1, 1.25e-6]))
    expect.close(result, 8e5, "The condition number", rtol=1e-2)  # squaring has cost all but a few digits
    expect_infinite(condition_number(np.zeros((3, 2))))
    expect_infinite(condition_number(with_singular_values(rng, (4, 3), [2.0**39, 2.0**38])))
