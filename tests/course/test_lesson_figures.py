"""The reference solutions reproduce the worked examples of the lessons, to the decimals given there."""

import re
import runpy
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from harness import REPOSITORY
from sklearn.datasets import load_iris
from sklearn.preprocessing import StandardScaler


def reference(exercise):
    return SimpleNamespace(**runpy.run_path(str(REPOSITORY / "solutions" / exercise / f"{exercise}.py")))


def rounds_to(actual, expected, decimals=4):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=0.5 * 10**-decimals)


def first_entry_positive(rows):
    return rows * np.sign(rows[:, :1])


def test_weather_chain():
    chains = reference("markov_chains")
    P = np.array([[0.8, 0.4], [0.2, 0.6]])
    rounds_to([chains.evolve(P, np.array([0, 1]), day)[0] for day in range(1, 6)], [0.4, 0.56, 0.624, 0.6496, 0.6598])
    rounds_to(chains.steady_state(P), [2 / 3, 1 / 3], 12)


def test_symmetric_spectrum():
    M = np.random.default_rng(1).normal(size=(4, 4))
    Q, Lambda = reference("spectral_theorem").spectral_decomposition(M + M.T)
    rounds_to(Lambda, np.diag([3.3985, 1.4328, 0.1975, -2.1903]))
    rounds_to(Q @ Lambda @ Q.T, M + M.T, 12)


def test_singular_values_and_the_squared_condition_number():
    svd = reference("svd_from_eigen")
    A = np.random.default_rng(2).normal(size=(6, 4))
    rounds_to(svd.thin_svd(A)[1], [3.0945, 2.1676, 1.4749, 0.3650])
    assert svd.rank(A) == 4
    rounds_to(svd.condition_number(A), 8.4786)
    rounds_to(svd.condition_number(A.T @ A), 71.9, 1)


@pytest.fixture
def image():
    return runpy.run_path(str(REPOSITORY / "exercises/image_compression/image_compression_checks.py"))[
        "disc_and_stripes"
    ]()


def test_leading_layers_of_the_image(image):
    low_rank = reference("image_compression").low_rank
    layers = np.diff([low_rank(image, k) for k in (1, 2, 3)], axis=0, prepend=0)
    rounds_to(np.linalg.norm(layers, axis=(1, 2)), [26.343, 3.873, 1.667], 3)


@pytest.mark.parametrize(
    ("k", "error", "energy", "storage"),
    [(1, 4.6069, 0.9703, 0.031), (5, 1.4281, 0.9971, 0.157), (20, 0.7609, 0.9992, 0.630)],
)
def test_compressed_image(image, k, error, energy, storage):
    compression = reference("image_compression")
    rounds_to(compression.error(image, k), error)
    rounds_to(np.linalg.norm(image - compression.low_rank(image, k)), error)
    rounds_to(compression.energy(image, k), energy)
    rounds_to(compression.storage(image.shape, k), storage, 3)


@pytest.mark.parametrize("road", ["pca_by_covariance", "pca_by_svd"])
def test_tilted_cloud(road):
    X = np.random.default_rng(12).normal(size=(500, 2)) @ [[2.2, 1.4], [0, 0.6]]
    components, variances = getattr(reference("pca_from_scratch"), road)(X, 2)
    rounds_to(variances, [5.8321, 0.2833])
    rounds_to(first_entry_positive(components)[0], [0.8276, 0.5613])


def test_iris_ratios_and_loadings():
    pca, X = reference("correlation_pca"), load_iris().data
    raw, _ = pca.sorted_eigenpairs(np.cov(X.T))
    values, vectors = pca.sorted_eigenpairs(pca.correlation_matrix(X))
    rounds_to(raw / raw.sum(), [0.9246, 0.0531, 0.0171, 0.0052])
    rounds_to(values / values.sum(), [0.7296, 0.2285, 0.0367, 0.0052])
    rounds_to(first_entry_positive(vectors[:2]), [[0.521, -0.269, 0.580, 0.565], [0.377, 0.923, 0.024, 0.067]], 3)


def test_iris_error_with_two_components():
    pca, X = reference("correlation_pca"), load_iris().data
    scores = pca.principal_scores(X, 2)
    for Z, expected in [(pca.standardise(X), 0.0416), (StandardScaler().fit_transform(X), 0.0419)]:
        rebuilt = scores @ np.linalg.lstsq(scores, Z)[0]
        rounds_to(np.mean((Z - rebuilt) ** 2), expected)


def test_mixed_divisors_give_no_correlation_matrix():
    pca, X = reference("correlation_pca"), load_iris().data
    rounds_to(np.diag(pca.correlation_matrix(X)), 1, 12)
    rounds_to(np.cov(StandardScaler().fit_transform(X).T), pca.correlation_matrix(X) * 150 / 149, 12)


@pytest.mark.parametrize(
    ("exercise", "function", "arguments"),
    [
        ("svd_from_eigen", "condition_number", [np.uint8([[200, 30], [10, 90], [70, 250]])]),
        ("svd_from_eigen", "rank", [2**32 * np.eye(2, dtype=int)]),
        ("matrix_powers", "trace_and_determinant", [np.arange(1, 26)]),
        ("kl_transform", "forward", [np.uint8([[[10, 200]]]), np.array([[[0.6, 0.8]]]), np.uint8([[100, 100]])]),
    ],
)
def test_integers_give_what_floats_do(exercise, function, arguments):
    call = getattr(reference(exercise), function)
    np.testing.assert_allclose(call(*arguments), call(*(each.astype(float) for each in arguments)))


def test_the_hinted_divisor_leaves_a_constant_feature_at_zero():
    described = yaml.safe_load((REPOSITORY / "exercises/pca_pitfalls/exercise.yaml").read_text(encoding="utf-8"))
    [divisor] = re.findall("divide by `(.*?)`", described["hints"]["variance_shares"][-1])
    X = np.column_stack([np.arange(16), np.full(16, 0.1)])
    scaled = (X - X.mean(axis=0)) / eval(divisor, {"np": np, "X": X, "std": X.std(axis=0)})
    rounds_to(np.mean(scaled**2, axis=0), [1, 0])
