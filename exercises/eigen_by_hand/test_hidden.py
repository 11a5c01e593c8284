import numpy as np
import pytest
from datasets import similar
from eigen_by_hand import verify
from eigen_by_hand_claims import as_numpy_gives, expect_verdicts

from grader import expect

pytestmark = pytest.mark.points(0.5)


def matrix(rng, size):
    """Not symmetric, with eigenvalues of both signs, of which two differ only in sign."""
    return similar(rng, np.diag(rng.uniform(1, 2) * np.array([3, -3, 1, 5])[:size]))


def turned(vectors, row, degrees):
    """The unit rows, with one of them turned towards its neighbour."""
    aside = vectors[row - 1] - (vectors[row - 1] @ vectors[row]) * vectors[row]
    result = vectors.copy()
    result[row] = np.cos(np.radians(degrees)) * vectors[row] + np.sin(np.radians(degrees)) * aside / np.linalg.norm(
        aside
    )
    return result


def test_verify_order(rng):
    """verify takes the pairs in any order, but each vector with its own eigenvalue."""
    A = matrix(rng, 4)
    values, vectors = as_numpy_gives(A)
    order = [2, 0, 3, 1]
    right = {"the pairs in another order": (values[order], vectors[order])}
    wrong = {
        "eigenvectors that belong to other eigenvalues": (values, vectors[order]),
        "eigenvalues with the wrong sign": (-values, vectors),
        "an eigenvalue that is a little off": (values + np.array([0, 0, 0, 0.1]), vectors),
    }
    expect_verdicts(verify, A, right, wrong)
    A = similar(rng, np.diag([0.4, 99, -7, 0.199, 3]))
    values, vectors = as_numpy_gives(A)
    ranks = np.argsort(values)
    values, vectors = values[ranks], vectors[ranks]
    wrong = {
        "a large eigenvalue that is a little low": (values - np.array([0, 0, 0, 0, 0.1001]), vectors),
        "a first eigenvalue that is a little low": (values - np.array([0.1001, 0, 0, 0, 0]), vectors),
        "a small eigenvalue with the wrong sign": (values * [1, -1, 1, 1, 1], vectors),
        "the swapped eigenvectors of two close eigenvalues": (values, vectors[[0, 2, 1, 3, 4]]),
        "an eigenvector that leans to that of a close eigenvalue": (values, turned(vectors, 2, 5.001)),
        "the largest eigenvalue's vector a little off": (values, turned(vectors, 4, 5.001)),
    }
    expect_verdicts(verify, A, {"close and large eigenvalues": (values[::-1], vectors[::-1])}, wrong)


def test_verify_multiples(rng):
    """verify takes any multiple of an eigenvector, and allows for rounding."""
    A = matrix(rng, 3)
    values, vectors = as_numpy_gives(A)
    right = {
        "an eigenvector with the other sign": (values, vectors * [[1], [-1], [1]]),
        "longer and shorter eigenvectors": (values, vectors * [[20], [0.25], [3]]),
        "a claim with rounding errors": (values + 1e-13, vectors + 1e-14),
    }
    wrong = {
        "a first eigenvector that is a little off": (values, turned(vectors, 0, 6)),
        "a last eigenvector that is a little off": (values, turned(vectors, 2, 6)),
    }
    expect_verdicts(verify, A, right, wrong)
    right = {"a solution with zeros in it": ([2.0, 0.0], [[1.0, 2.0], [0.0, 1.0]])}
    wrong = {"an eigenvector with the sign of one entry changed": ([2.0, 0.0], [[1.0, -2.0], [0.0, 1.0]])}
    expect_verdicts(verify, np.array([[2.0, 0.0], [4.0, 0.0]]), right, wrong)
    lengths = [[-1.001e-4], [0.999e4], [1.001e-4]]
    right = {
        "very short and very long eigenvectors": (values, vectors * lengths),
        "larger rounding errors": (values + 5e-13, vectors + 2e-13),
    }
    wrong = {"a very short eigenvector that is a little off": (values, turned(vectors, 2, 5.001) * lengths)}
    expect_verdicts(verify, A, right, wrong)
    right = {"rounding errors in place of zeros": ([1e-13, 2.0], [[-1e-13, 1.0], [1.0, 2.0]])}
    wrong = {"a wrong eigenvector for the eigenvalue 0": ([0.0, 2.0], [[0.1, 1.0], [1.0, 2.0]])}
    expect_verdicts(verify, np.array([[2, 0], [4, 0]]), right, wrong)


def test_verify_incomplete(rng):
    """verify refuses claims that satisfy A v = λ v and still are no solution."""
    A = matrix(rng, 3)
    values, vectors = as_numpy_gives(A)
    wrong = {
        "a zero vector": (values, vectors * [[1], [0], [1]]),
        "one pair given twice": (values[[0, 1, 1]], vectors[[0, 1, 1]]),
        # Code that accepts this too has some other fault than the two above.
        "a middle eigenvector that is far off": (values, turned(vectors, 1, 45)),
    }
    expect_verdicts(verify, A, {}, wrong)
    wrong = {
        "a zero vector first": (values, vectors * [[0], [1], [1]]),
        "a zero vector last": (values, vectors * [[1], [1], [0]]),
        "one pair given twice, in two forms": (
            values[[0, 1, 0]] + [0, 0, 1e-13],
            vectors[[0, 1, 0]] * [[1], [1], [-2]],
        ),
    }
    expect_verdicts(verify, A, {}, wrong)


@pytest.mark.needs("test_verify_example")
def test_verify_arguments():
    """verify leaves its arguments unchanged, and takes integers."""
    A, values, vectors = np.array([[2, 3], [4, 1]]), np.array([5, -2]), np.array([[2, 2], [3, -4]])
    for order in ([0, 1], [1, 0]):
        claim = 1.0 * A, 1.0 * values[order], 1.0 * vectors[order]
        with (
            expect.unchanged(claim[0], "A"),
            expect.unchanged(claim[1], "values"),
            expect.unchanged(claim[2], "vectors"),
        ):
            verify(*claim)
    right = {"a solution in integers": (values, vectors)}
    expect_verdicts(verify, A, right, {"the eigenvectors of the transpose": (values, [[4, 3], [1, -1]])})
    A = np.array([[1, 2], [3, 4]])
    expect_verdicts(verify, A, {}, {"eigenvalues rounded to integers": ([0, 5], as_numpy_gives(A)[1])})
