import numpy as np
import pytest
from eigen_by_hand import verify
from eigen_by_hand_claims import as_numpy_gives, expect_verdicts
from eigen_by_hand_marking import Section
from personal import GIVEN, personal_matrix

from grader import figures

each_pair = pytest.mark.parametrize("index", [1, 2])


@pytest.fixture
def given(answers, note):
    return Section(answers, "given", GIVEN, note)


@pytest.fixture
def personal(answers, personal_rng, note):
    return Section(answers, "personal", personal_matrix(personal_rng), note)


@pytest.mark.points(0.25)
def test_given_trace(given):
    """Given matrix: the trace."""
    given.mark_trace()


@pytest.mark.points(0.25)
def test_given_determinant(given):
    """Given matrix: the determinant."""
    given.mark_determinant()


@pytest.mark.points(0.5)
def test_given_polynomial(given):
    """Given matrix: the characteristic polynomial."""
    given.mark_polynomial()


@each_pair
def test_given_eigenvalues(given, index):
    """Given matrix: the eigenvalues."""
    given.mark_eigenvalue(index)


@each_pair
def test_given_eigenvectors(given, index):
    """Given matrix: the eigenvectors."""
    given.mark_eigenvector(index)


@pytest.mark.points(0.5)
def test_personal_trace(personal):
    """Your matrix: the trace."""
    personal.mark_trace()


@pytest.mark.points(0.5)
def test_personal_determinant(personal):
    """Your matrix: the determinant."""
    personal.mark_determinant()


def test_personal_polynomial(personal):
    """Your matrix: the characteristic polynomial."""
    personal.mark_polynomial()


@each_pair
def test_personal_eigenvalues(personal, index):
    """Your matrix: the eigenvalues."""
    personal.mark_eigenvalue(index)


@each_pair
def test_personal_eigenvectors(personal, index):
    """Your matrix: the eigenvectors."""
    personal.mark_eigenvector(index)


def test_verify_example():
    """verify tells a right solution from a wrong one."""
    A = np.array([[1.0, 2.0], [6.0, 5.0]])
    values, vectors = as_numpy_gives(A)
    right = {
        "the pairs in the other order": (values[::-1], vectors[::-1]),
        "eigenvectors with the other sign": (values, -vectors),
        "longer eigenvectors": (values, 3 * vectors),
        "a solution found by hand": ([7.0, -1.0], [[1.0, 3.0], [1.0, -1.0]]),
    }
    wrong = {
        "a wrong eigenvalue": (values + np.array([0, 1]), vectors),
        "a wrong eigenvector": (values, [vectors[0], [1.0, 0.0]]),
    }
    expect_verdicts(verify, A, right, wrong)


def figure_ellipse(given):
    """The given matrix turns the unit circle into an ellipse, but doesn't turn an eigenvector"""
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.array([np.cos(angles), np.sin(angles)])
    vectors = np.array([given.required(f"eigenvector_{index}") for index in (1, 2)]).T
    vectors /= np.linalg.norm(vectors, axis=0)
    vectors = np.hstack([vectors, -vectors])  # either sign is right
    return [
        figures.chart(
            figures.line(*circle, label="unit circle"),
            figures.line(*(GIVEN @ circle), label="its image"),
            figures.arrows(*(GIVEN @ vectors), label="A v"),
            figures.arrows(*vectors, label="v"),
            equal_axes=True,
        )
    ]
