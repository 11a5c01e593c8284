"""`expect` accepts every form of a right answer, and says how a wrong one differs."""

from fractions import Fraction

import numpy as np
import pytest

from grader import expect
from grader.judge.checks.mismatch import Mismatch

TURN = np.array([[0.6, 0.8, 0], [-0.8, 0.6, 0]])


@pytest.mark.parametrize(
    "actual",
    [
        [1, 2],
        (1.0, np.float32(2)),
        np.array([[1], [2]]),
        np.array([[1, 2]]).view(np.matrix),
        np.array([1 + 1e-15j, 2]),
        [np.array([1.0]), 2],
        [Fraction(2, 2), 2],
    ],
)
def test_forms_of_a_vector(actual):
    assert expect.array(actual, (2,)).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("check", "actual", "expected", "kind"),
    [
        (expect.close, None, [1, 1], "type"),
        (expect.close, "11", [1, 1], "type"),
        (expect.close, ["1", "1"], [1, 1], "type"),
        (expect.close, [1, [1, 1]], [1, 1], "type"),
        (expect.close, [1 + 0.1j, 1], [1, 1], "type"),
        (expect.close, 1, [1, 1], "shape"),
        (expect.close, [], [1, 1], "shape"),
        (expect.close, np.ones((3, 2)), np.ones((2, 3)), "shape"),
        (expect.close, [1, np.nan], [1, 1], "finite"),
        (expect.close, [1, 1.00001], [1, 1], "values"),
        (expect.close, [1, 1], [1, np.nan], "values"),
        (expect.integer, 30.5, 30, "values"),
        (expect.boolean, "yes", True, "type"),
        (expect.boolean, np.False_, True, "values"),
        (expect.same_direction, [0, 0], [1, 1], "direction"),
        (expect.same_direction, [1, -1], [1, 1], "direction"),
        (expect.same_directions, TURN[::-1], TURN, "direction"),
        (expect.same_subspace, [[1, 0, 0], [2, 0, 0]], TURN, "direction"),
        (expect.same_subspace, [[1, 0, 0], [0, 0, 1]], TURN, "direction"),
        (expect.same_spectrum, [1, 2, 2], [1, 1, 2], "values"),
        (expect.same_spectrum, [1j, 1j], [1j, -1j], "values"),
    ],
)
def test_a_wrong_answer_is_refused_at_the_right_stage(check, actual, expected, kind):
    with pytest.raises(Mismatch) as caught:
        check(actual, expected)
    assert caught.value.kind == kind


def test_freedoms_are_allowed_and_no_more():
    expect.same_directions([[-3e200, -4e200, 0], [-8e-200, 6e-200, 0]], TURN)
    expect.same_subspace([[1, 0, 0], [1, 1, 0]], TURN)
    expect.same_spectrum([-1j, 2, 1j], [2, 1j, -1j])
    expect.same_spectrum([1.0, 1.15], [1.08, 0.95], atol=0.1, rtol=0)
    expect.orthonormal(TURN)
    for rows in (2 * TURN, [[1, 0, 0], [0.6, 0.8, 0]], TURN.T):
        with pytest.raises(Mismatch):
            expect.orthonormal(rows)
    with pytest.raises(Mismatch):
        expect.unit([1, 1])


def test_a_changed_argument_is_caught():
    X = np.ones(3)
    with pytest.raises(Mismatch, match="changed"), expect.unchanged(X):
        X[1] = 2


def test_the_summary_holds_no_value():
    with pytest.raises(Mismatch) as caught:
        expect.close([1, 7.25], [1, 4.5], "The variances")
    assert not any(character.isdigit() for character in caught.value.summary)
    assert "7.25 at [1], expected 4.5" in caught.value.detail
