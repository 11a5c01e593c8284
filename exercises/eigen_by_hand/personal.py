"""The two matrices: the given one, and the one that follows from a student's name."""

import math

import numpy as np

GIVEN = np.array([[4, 1], [2, 3]])
LARGEST = 9


def personal_matrix(rng):
    """A matrix of small integers with two different integer eigenvalues, which shares no answer with GIVEN."""
    while True:
        # NumPy keeps only the raw bits the same in every version, and student and teacher must get the same matrix.
        a, b, c, d = (int(bits) % (2 * LARGEST + 1) - LARGEST for bits in rng.bit_generator.random_raw(4))
        if is_instructive(a, b, c, d) and not shares_an_answer(A := np.array([[a, b], [c, d]])):
            return A


def is_instructive(a, b, c, d):
    """Integer eigenvalues, and no zero or symmetry that would let a slip go unnoticed."""
    discriminant = (a - d) ** 2 + 4 * b * c
    has_zero = 0 in (a, b, c, d, a + d, a * d - b * c)
    return not has_zero and b != c and discriminant > 0 and math.isqrt(discriminant) ** 2 == discriminant


def shares_an_answer(A):
    """Whether any answer for GIVEN would earn marks for A, if only by following from another."""
    if np.trace(A) == np.trace(GIVEN) or np.isclose(np.linalg.det(A), np.linalg.det(GIVEN)):
        return True
    values, vectors = np.linalg.eig(GIVEN)
    images = A @ vectors
    same_value = np.linalg.eigvals(A)[:, None] - values
    same_vector = images[0] * vectors[1] - images[1] * vectors[0]
    solves_a_row = images - values * vectors
    return any(np.abs(gaps).min() < 1e-9 for gaps in (same_value, same_vector, solves_a_row))


def statement(rng):
    (a, b), (c, d) = personal_matrix(rng).tolist()
    return f"Your personal matrix:\n\n```\n[[{a:2}, {b:2}],\n [{c:2}, {d:2}]]\n```"
