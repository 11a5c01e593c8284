"""The references of the five core exercises give the figures that the course quotes."""

import runpy

import numpy as np
import pytest
from harness import REPOSITORY
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from grader.formats.answers import read_answers
from grader.maths.answers import read_number, read_polynomial, read_vector

# The course's running example: variances 5.8321 and 0.2833, along (0.8276, 0.5613) and across it.
CLOUD = np.random.default_rng(12).normal(size=(500, 2)) @ [[2.2, 1.4], [0, 0.6]]
GIVEN = np.array([[4, 1], [2, 3]])


def reference(exercise, *names):
    module = runpy.run_path(str(REPOSITORY / "solutions" / exercise / f"{exercise}.py"))
    return [module[name] for name in names]


def test_the_given_matrix_has_the_eigenvalues_5_and_2():
    answers = read_answers((REPOSITORY / "solutions/eigen_by_hand/eigen_by_hand.yaml").read_text(encoding="utf-8"))
    values = [read_number(answers.get("given", f"eigenvalue_{index}")) for index in (1, 2)]
    vectors = [read_vector(answers.get("given", f"eigenvector_{index}")) for index in (1, 2)]
    assert (values, vectors) == ([5, 2], [[1, 1], [1, -2]])
    assert read_polynomial(answers.get("given", "polynomial")) == pytest.approx(np.poly(GIVEN))
    [verify] = reference("eigen_by_hand", "verify")
    assert verify(GIVEN, np.array(values), np.array(vectors))
    assert not verify(GIVEN.T, np.array(values), np.array(vectors))


def test_powers_trace_and_determinant_follow_from_the_eigenvalues():
    names = "matrix_power", "spectrum_of_power", "trace_and_determinant", "is_invertible"
    power, spectrum, invariants, is_invertible = reference("matrix_powers", *names)
    assert power(GIVEN, 3) == pytest.approx(GIVEN @ GIVEN @ GIVEN)
    assert sorted(spectrum(GIVEN, 3)) == pytest.approx([8, 125])
    assert invariants(spectrum(GIVEN, 1)) == pytest.approx((7, 10))
    assert is_invertible(spectrum(GIVEN, 1))
    assert not is_invertible(spectrum(GIVEN - 5 * np.eye(2), 1))


def test_variance_and_error_have_a_constant_sum_and_the_same_best_angle():
    names = "projected_variance", "reconstruction_error", "best_line"
    variance, error, best_line = reference("variance_reconstruction", *names)
    angles = np.radians(np.arange(180))
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    variances, errors = np.array([(variance(CLOUD, u), error(CLOUD, u)) for u in directions]).T
    assert variances + errors == pytest.approx(5.8321 + 0.2833, abs=1e-4)
    assert variances.argmax() == errors.argmin() == 34
    _, u = best_line(CLOUD)
    assert np.abs(u) == pytest.approx([0.8276, 0.5613], abs=5e-5)
    assert (variance(CLOUD, u), error(CLOUD, u)) == pytest.approx((5.8321, 0.2833), abs=5e-5)


def test_the_power_method_agrees_with_eigh():
    power_iteration, power_pca, compare = reference("power_pca", "power_iteration", "power_pca", "compare_with_eigh")
    assert power_iteration(np.array([[2, -1], [-1, 2]]))[0] == pytest.approx(3)
    assert power_iteration(np.array([[-5, 1], [1, 2]]))[0] == pytest.approx(-5.14, abs=5e-3)
    components, variances = power_pca(CLOUD, 2)
    assert variances == pytest.approx([5.8321, 0.2833], abs=5e-5)
    assert np.abs(components[0]) == pytest.approx([0.8276, 0.5613], abs=5e-5)
    assert compare(CLOUD, components, variances) == pytest.approx((0, 0), abs=1e-9)


@threadpool_limits.wrap(limits=1)  # on busy cores, threads spend seconds waiting for each other
def test_the_digits_lose_one_point_of_accuracy_with_31_components():
    components_for_variance, compare_accuracy = reference(
        "digits_pipeline", "components_for_variance", "compare_accuracy"
    )
    X, y = load_digits(return_X_y=True)
    assert np.flatnonzero(X.std(axis=0) == 0).tolist() == [0, 32, 39]
    assert components_for_variance(X, 0.9) == 31
    assert PCA(0.9).fit(X).n_components_ == 21
    assert compare_accuracy(X, y, 31, 5) == pytest.approx((0.920, 0.909), abs=1e-3)
