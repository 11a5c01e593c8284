"""In eigen_by_hand a slip costs once, while nonsense and copied answers earn nothing."""

import runpy

import numpy as np
import pytest
from harness import REPOSITORY

from grader.formats.answers import read_answers
from grader.judge.checks.context import personal_generator
from grader.judge.checks.mismatch import Mismatch

FOLDER = REPOSITORY / "exercises" / "eigen_by_hand"
Section = runpy.run_path(str(FOLDER / "eigen_by_hand_marking.py"))["Section"]
personal_matrix = runpy.run_path(str(FOLDER / "personal.py"))["personal_matrix"]
GIVEN = np.array([[4, 1], [2, 3]])
KEYS = ["trace", "determinant", "polynomial", "eigenvalue_1", "eigenvector_1", "eigenvalue_2", "eigenvector_2"]
RIGHT = "7 | 10 | x^2 - 7x + 10 | 5 | (1, 1) | 2 | (1, -2)"


def marks(A, typed):
    """For each answer: + if it is right, f if it only follows from earlier ones, - if it earns nothing."""
    lines = [f"  {key}: {text}" for key, text in zip(KEYS, typed.split("|"), strict=True)]
    answers = read_answers("\n".join(["part:", *lines]))

    def mark(key):
        notes = []
        kind, *index = key.split("_")
        try:
            getattr(Section(answers, "part", A, notes.append), f"mark_{kind}")(*map(int, index))
        except Mismatch:
            return "-"
        return "f" if notes else "+"

    return "".join(map(mark, KEYS))


def matrix_of(name):
    return personal_matrix(personal_generator("eigengrade", "eigen_by_hand", name))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (RIGHT, "+++++++"),
        ("7 | 10 | (2 - t)(5 - t) | 2 | (-0.45, 0.89) | 5 | (1e-9, 1e-9)", "+++++++"),
        ("7 | 10 | T^2 - 7T + 10 | 5 | ±(1, 1) | 2 | t(1, -2)", "+++++++"),
        ("7 | 10 | x^2 - 7x + 10 | 5 | span{(1, 1)} | 2 | (1, ±2)", "++++++-"),
        (" | | | 5 | (1, 1) | 2 | (1, -2)", "---++++"),
        ("7 | 6 | x^2 - 7x + 6 | 6 | (1, 2) | 1 | (1, -1)", "+-fffff"),
        ("7 | 6 | | 6 | (1, 2) | 1 | (1, -3)", "+--ffff"),
        ("7 | 6 | x^2 - 7x + 10 | 5 | (1, 1) | 2 | (1, -2)", "+-+++++"),
        ("8 | 10 | x^2 - 8x + 10 | 6.45 | (1, 2.45) | 4 - sqrt(6) | (1, -2.45)", "-+fffff"),
        ("7 | 10 | x^2 + 7x + 10 | -5 | (1, -9) | -2 | (1, -6)", "++-ffff"),
        ("7 | 10 | x^2 - 7x + 10 | 5 | (1, 1) | -2 | (1, -6)", "+++++-f"),
        ("7 | 10 | x^2 - 7x + 10 | 5 | (1, 1) | 3 | (1, -2)", "+++++-+"),
        ("7 | 12.25 | (x - 3.5)^2 | 3.5 | (2, -1) | 3.5 | (2, -1)", "+-ffff-"),
        ("7 | 14 | x^2 - 7x + 14 | 3 | (1, 5) | 4 | (5, 1)", "+-f----"),
        ("7 | 10 | x^2 - 7x + 10 | 5 | (1, 1) | 5 | (2, 2)", "+++++--"),
        ("7 | 10 | x^2 - 7x + 10 | 5 | (1, -2) | 2 | (1, 1)", "++++-+-"),
        ("7 | 10 | x^2 - 7x + 10 | 4.995 | (0, 0) | 2 | (1, -2, 0)", "+++--+-"),
        ("7 | 10 | x^2 - 7x + 10 | 5 | (1, 1.1) | 2 | (1, -1.9)", "++++-+-"),
        ("7 | 10 | x^2 - 7x + 10 | 5 | (100, 101) | 2 | (-50, 100)", "++++-++"),
        ("0 | 0 | x^2 | 0 | (1, -4) | 0 | (3, -2)", "-------"),
        ("3 | 2 | x^2 - 3x + 2 | 1 | (1, -3) | 9^9^9^9 | (", "-------"),
        ("7 | 10 | 0 | 0 | (0, 0) | 0 | 0", "++-----"),
    ],
)
def test_marks_for_the_given_matrix(typed, expected):
    assert marks(GIVEN, typed) == expected


def test_personal_matrices_vary_and_can_be_solved_but_not_copied():
    matrices = [matrix_of(f"student {number}") for number in range(60)]
    assert len({A.tobytes() for A in matrices}) >= 58
    for A in matrices:
        (a, b), (c, d) = A
        first, second = np.linalg.eigvals(A).round().astype(int)
        pairs = f"{first} | ({b}, {first - a}) | {second} | ({b}, {second - a})"
        assert marks(A, f"{a + d} | {a * d - b * c} | (x - ({first}))(x - ({second})) | {pairs}") == "+++++++"
        assert marks(A, RIGHT) == "-------"


def test_the_matrix_ignores_case_accents_spacing_and_word_order():
    assert matrix_of("Emmy Example").tolist() == matrix_of("EXAMPLE,  Émmy").tolist() == [[-7, 2], [3, -2]]
