import numpy as np
import pytest
from comparisons import expect_axes
from datasets import cloud, symmetric
from power_pca import compare_with_eigh, power_iteration, power_pca
from power_pca_checks import (
    FAR,
    RELATIVE_ERROR,
    SINE,
    SPECTRUM,
    expect_comparison,
    expect_components,
    expect_eigenpair,
    expect_variances,
    tilted,
)

from grader import expect

# Orthonormal rows whose products are exact, so that no rounding error rescues a bad start.
HALVES = np.array([[1, -1, 1, -1], [1, 1, 1, 1], [1, 1, -1, -1], [1, -1, -1, 1]]) / 2
TRIALS = 24


def falling(rng, size):
    return rng.uniform(30, 90) * 0.25 ** np.arange(size)


@pytest.mark.points(0.5)
@pytest.mark.needs("test_iteration_examples")
def test_iteration_sizes(rng):
    """Power iteration works at any size."""
    for size in (3, 5, 12):
        values = falling(rng, size)
        A, vectors = symmetric(rng, values)
        expect_eigenpair(power_iteration(A), values[0], vectors[0])
    A, vectors = symmetric(rng, 9000 * 0.25 ** np.arange(30))
    expect_eigenpair(power_iteration(A), 9000, vectors[0])
    expect_eigenpair(power_iteration(np.array([[1.00049]])), 1.00049, [1])


@pytest.mark.needs("test_iteration_sizes")
def test_negative_eigenvalue(rng):
    """The eigenvalue keeps its sign.

    The eigenvalue of largest modulus may be negative.
    """
    values = falling(rng, 4) * [-1, 1, 1, 1]
    A, vectors = symmetric(rng, values)
    result = power_iteration(A)
    value = expect.number(expect.parts(result, "value", "vector")[0], "The eigenvalue")
    expect.that(abs(value / values[0] + 1) > RELATIVE_ERROR, "The eigenvalue has the wrong sign.", observed="modulus")
    expect_eigenpair(result, values[0], vectors[0])


@pytest.mark.needs("test_iteration_sizes")
def test_any_start(rng):
    """No matrix defeats the start vector.

    The leading eigenvector may be orthogonal to an obvious choice of start.
    """
    values = rng.integers(1, 3) * np.array([48.0, 12.0, 3.0, 0.5])
    for vectors in (HALVES, np.eye(4)[[2, 0, 3, 1]]):
        result = power_iteration((vectors.T * values) @ vectors)
        vector = expect.array(expect.parts(result, "value", "vector")[1], (4,), "The eigenvector")
        for other in vectors[1:]:
            is_other = abs(other @ vector) > (1 - SINE**2) * np.linalg.norm(vector)
            expect.that(not is_other, "This is an eigenvector, but not the leading one.", observed=str(other))
        expect_eigenpair(result, values[0], vectors[0])
    # The leading eigenvector is orthogonal to (1, 2, 3, …), and to the longest column of the matrix.
    vectors = np.array([[0, 1, -1, -1, 1, 0], [2, 0, 0, 0, 0, 0], [0, 1, 1, 1, 1, 0]]) / 2
    expect_eigenpair(power_iteration((vectors.T * [4096, 2432, 1024]) @ vectors), 4096, vectors[0])


@pytest.mark.points(0.5)
@pytest.mark.needs("test_iteration_sizes")
def test_close_eigenvalues(rng):
    """Power iteration runs long enough.

    Here each modulus is 0.6 times the one before, the slowest case that the statement allows.
    """
    values = rng.uniform(2.5, 3.5) * 0.6 ** np.arange(5) * [1, -1, -1, -1, -1]
    misses = 0
    for _ in range(TRIALS):
        A, vectors = symmetric(rng, values)
        value, vector = expect.parts(power_iteration(A), "value", "vector")
        vector = expect.array(vector, (5,), "The eigenvector")
        aligned = np.linalg.norm(vectors[1:] @ vector) < SINE * np.linalg.norm(vector)
        misses += not (aligned and abs(expect.number(value, "The eigenvalue") / values[0] - 1) <= RELATIVE_ERROR)
    # One miss is forgiven: a right method can draw a start that is almost orthogonal to the answer.
    expect.that(misses <= 1, "The eigenpair is not accurate enough.", observed="inaccurate")


def expect_hardest_data(rng):
    """`power_pca` needn't call `power_iteration`, so its own start and its own number of steps are tried too."""
    arms = HALVES * [[64], [32], [16], [8]]
    expect_components(power_pca(np.vstack([arms, -arms, np.zeros(4)]), 3), HALVES[:3])
    spectrum = 1.00049 / 0.6 ** np.arange(5, -1, -1)
    askew = inexact = 0
    for _ in range(4):
        X, axes = cloud(rng, spectrum, samples=9)
        components, variances = expect.parts(power_pca(X, 6), "components", "variances")
        components = expect.array(components, (6, 6), "The components")
        askew += ((components * axes).sum(axis=1) ** 2 < (1 - SINE**2) * (components**2).sum(axis=1)).any()
        inexact += not np.allclose(expect.array(variances, (6,), "The variances"), spectrum, rtol=RELATIVE_ERROR)
    # A right method can draw an unlucky start, and here it draws six for each cloud.
    expect.that(askew <= 1, "With close variances, the components are not accurate enough.", observed="inaccurate")
    expect.that(inexact <= 1, "Close variances are not accurate enough.", observed=variances)


@pytest.mark.points(1.5)
@pytest.mark.parametrize(
    ("samples", "spectrum", "counts"),
    [(60, SPECTRUM, (3, 1)), (9, SPECTRUM[:4], (2, 4)), (5, [*SPECTRUM[:4], 0, 0, 0, 0], (3,))],
    ids=["tall", "every component", "wide"],
)
def test_pca_shapes(rng, samples, spectrum, counts):
    """PCA is right for tall and wide data, from one component to all."""
    spectrum = np.array(spectrum) * rng.uniform(2, 2.4)
    X, axes = cloud(rng, spectrum, samples, offset=FAR)
    for k in counts:
        result = power_pca(X.copy(), k)
        expect_variances(result, spectrum[:k])
        expect_components(result, axes[:k])
        if k == 1:
            expect_axes(expect.parts(result, "components", "variances")[0], 2, "The components")
    if max(counts) == len(spectrum):
        expect_hardest_data(rng)


@pytest.mark.points(0.5)
@pytest.mark.needs("test_iteration_sizes")
def test_unit_length(rng):
    """Eigenvectors and components have length 1."""
    A, _ = symmetric(rng, falling(rng, 4))
    vector = expect.array(expect.parts(power_iteration(A), "value", "vector")[1], (4,), "The eigenvector")
    is_scaled_by_entry = abs(np.abs(vector).max() - 1) < 1e-9
    expect.that(not is_scaled_by_entry, "The eigenvector: not of length 1.", observed="largest entry 1")
    expect.unit(vector, "The eigenvector", atol=1e-3)
    X, _ = cloud(rng, SPECTRUM, samples=12)
    components, _ = expect.parts(power_pca(X, 3), "components", "variances")
    for component in expect.array(components, (3, 5), "The components"):
        expect.unit(component, "A component", atol=1e-3)


@pytest.mark.points(0.5)
@pytest.mark.needs("test_iteration_sizes", "test_components")
def test_arguments(rng):
    """Arguments are left unchanged, and may hold integers."""
    A, _ = symmetric(rng, falling(rng, 4))
    with expect.unchanged(A, "A"):
        power_iteration(A)
    X, _ = cloud(rng, SPECTRUM, samples=12, offset=FAR)
    with expect.unchanged(X, "X"):
        power_pca(X, 2)
    expect_eigenpair(power_iteration(np.array([[17, 6], [6, 8]])), 20, [2, 1])
    X = np.array([[1, 1, 0]] * 5 + [[0, 0, 0]] * 4 + [[0, 1, 1]]) * [5, 3, 1] + rng.integers(5, 50, size=3)
    expect_components(power_pca(X, 1), np.linalg.eigh(np.cov(X.T))[1].T[-1:])


@pytest.mark.needs("test_comparison_examples")
def test_comparison(rng):
    """compare_with_eigh reports the worst component.

    A variance may be too small or too large, and a component may have either sign.
    """
    spectrum = np.array(SPECTRUM) * rng.uniform(1, 2)
    X, axes = cloud(rng, spectrum, samples=10)
    error, sine = rng.uniform(0.2, 0.4), rng.uniform(0.5, 0.8)
    components = tilted(axes, [0.1, sine, 0.2]) * [[1], [-1], [-1]]
    variances = spectrum[:3] * [1.1, 1.05, 1 - error]
    with expect.unchanged(X, "X"), expect.unchanged(components, "components"), expect.unchanged(variances, "variances"):
        result = compare_with_eigh(X, components, variances)
    expect_comparison(result, error, sine)
    expect_comparison(compare_with_eigh(X, -tilted(axes, [sine / 2]), spectrum[:1] * 1.5), 0.5, sine / 2)
    X = rng.integers(0, 10, (4, 6)) + np.eye(4, 6, dtype=int) * [90, 60, 30, 0, 0, 0]
    _, strengths, axes = np.linalg.svd(X - X.mean(axis=0))
    variances = strengths[:3] ** 2 / 3
    expect_comparison(
        compare_with_eigh(X, tilted(axes, [0, 0, 2.345e-4]), variances * [1, 1 - 3.45e-5, 1]), 3.45e-5, 2.345e-4
    )
    expect_comparison(compare_with_eigh(X, axes[:2], variances[[1, 0]]), variances[0] / variances[1] - 1, 0)


@pytest.mark.points(0.5)
@pytest.mark.needs("test_comparison_examples")
def test_comparison_perfect(rng):
    """A claim that is right up to rounding has no error and no angle."""
    X, axes = cloud(rng, SPECTRUM, samples=10)
    expect_comparison(compare_with_eigh(X, axes[:3] * (1 + 1e-14), np.array(SPECTRUM[:3])), 0, 0)
    expect_comparison(compare_with_eigh(X, axes[[1, 0]], np.array(SPECTRUM[:2])), 0, 1)
