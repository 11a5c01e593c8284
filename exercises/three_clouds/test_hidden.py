import numpy as np
import pytest
from datasets import demanding_clouds
from three_clouds import effective_dimension, elongated_cloud, spherical_cloud, two_clusters, variance_ratios
from three_clouds_inputs import (
    CLOUDS,
    expect_close_clusters,
    expect_clusters,
    expect_elongated,
    expect_spherical,
    typed,
    typed_ratios,
)

from grader import expect

VARIANCES = {"elongated": [9, 1, 1], "spherical": [1, 1, 1], "clusters": [10, 1, 1]}
MEANINGS = {"elongated": "E", "spherical": "A", "clusters": "C"}


def some_direction(rng):
    """Four integers of both signs, with a length of 4."""
    return rng.permutation([2, -2, *rng.choice([-2, 2], 2)])


@pytest.mark.points(0.5)
def test_spherical_in_any_dimension(rng):
    """The spherical cloud is right in other dimensions."""
    expect_spherical(spherical_cloud, int(rng.integers(6000, 6500)), 5)


def test_elongated_in_any_direction(rng):
    """The elongated cloud is right for other directions, given as integers, and other stretches."""
    expect_elongated(elongated_cloud, int(rng.integers(2000, 2500)), some_direction(rng), 2.0)
    for direction, stretch in [([1e-3, 0, 0], 0.5), ([-3.0, 0], 2.5)]:
        expect_elongated(elongated_cloud, 1501, np.array(direction), stretch)


def test_clusters_in_any_direction(rng):
    """The clusters are right for other directions, given as integers, and other distances."""
    expect_clusters(two_clusters, 2 * int(rng.integers(1000, 1250)), some_direction(rng), 32.0)
    expect_clusters(two_clusters, 6002, np.array([0, -1e-3]), 15.0)
    expect_close_clusters(two_clusters, 3000, np.array([0.0, 2, 0]), 1.5)


def test_ratios_of_integers(rng):
    """The ratios are right for integer data with a constant feature."""
    X = rng.integers(0, 10, (20, 5)) * [2, 0, 9, 4, 6] + 30
    variances = np.linalg.eigvalsh(np.cov(X.T))[::-1]
    expect.close(variance_ratios(X), variances / variances.sum(), "The ratios")
    for X, _, variances in demanding_clouds(rng):
        expect.close(variance_ratios(X), variances / variances.sum(), "The ratios", atol=1e-14)


@pytest.mark.points(0.5)
def test_dimension_of_any_ratios(rng):
    """The effective dimension is right for any ratios."""
    ratios = np.sort(rng.dirichlet(np.ones(7)))[::-1].copy()
    with expect.unchanged(ratios, "The ratios"):
        found = effective_dimension(ratios)
    expect.close(found, 1 / (ratios @ ratios), "The effective dimension")
    ratios = np.sort(rng.dirichlet(np.ones(300)))[::-1].copy()
    expect.close(effective_dimension(ratios), 1 / (ratios @ ratios), "The effective dimension")


def true_ratios(name):
    return np.divide(VARIANCES[name], sum(VARIANCES[name]))


@pytest.mark.points(1.5)
@pytest.mark.parametrize("name", CLOUDS)
def test_predicted_ratios(answers, name):
    """Your variance ratios are right for each cloud."""
    # Two decimals, with room for ratios that were measured on a large sample or made to add up to 1.
    expect.close(typed(answers, name, "ratios"), true_ratios(name), f"The ratios under `{name}`", atol=0.01)


@pytest.mark.points(0.5)
@pytest.mark.parametrize("name", CLOUDS)
def test_predicted_dimension(answers, name):
    """Your effective dimension is right for each cloud."""
    found, exact = typed(answers, name, "dimension"), true_ratios(name)
    # It may come from ratios with two decimals: rounded, or as the student gave them if those are right.
    right, own = [exact, exact.round(2)], typed_ratios(answers, name)
    if len(own) == 3 and np.allclose(own, exact, atol=0.01):
        right.append(np.array(own))
    expected = min((1 / np.sum(ratios**2) for ratios in right), key=lambda dimension: abs(dimension - found))
    expect.close(found, expected, f"The dimension under `{name}`", atol=0.01)


@pytest.mark.points(1.5)
@pytest.mark.parametrize("name", CLOUDS)
def test_meaning(answers, name):
    """You chose the true sentence for each cloud."""
    letter = typed(answers, name, "meaning")
    expect.that(letter == MEANINGS[name], f"The sentence that you chose under `{name}` is not true.", observed=letter)
