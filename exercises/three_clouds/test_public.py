import numpy as np
import pytest
from datasets import cloud
from three_clouds import effective_dimension, elongated_cloud, spherical_cloud, two_clusters, variance_ratios
from three_clouds_inputs import CLOUDS, expect_clusters, expect_elongated, expect_spherical, typed

from grader import expect, figures


@pytest.mark.points(0.5)
def test_spherical():
    """The spherical cloud is standard normal, and follows its seed."""
    expect_spherical(spherical_cloud, 3000, 3)


@pytest.mark.points(0.5)
def test_elongated():
    """The elongated cloud is stretched along the direction alone."""
    expect_elongated(elongated_cloud, 3000, np.array([1.8, 2.4]), 4)


@pytest.mark.points(0.5)
def test_clusters():
    """The clusters are spherical, equal in size, and the right distance apart."""
    expect_clusters(two_clusters, 3000, np.array([2.4, -3.2]), 12)


@pytest.mark.points(0.5)
def test_ratios(rng):
    """The ratios are the components' shares of the variance, largest first."""
    for variances, expected in (([12, 6, 2], [0.6, 0.3, 0.1]), ([8, 6, 4, 2], [0.4, 0.3, 0.2, 0.1])):
        X, _ = cloud(rng, variances, samples=15)
        with expect.unchanged(X, "X"):
            ratios = variance_ratios(X)
        expect.close(ratios, expected, "The ratios")


@pytest.mark.points(0.5)
def test_dimension():
    """The effective dimension counts the directions that share the variance."""
    for ratios, expected in (([0.5, 0.25, 0.25], 8 / 3), ([0.5, 0.5, 0], 2), ([1.0, 0], 1)):
        expect.close(effective_dimension(np.array(ratios)), expected, "The effective dimension")


@pytest.mark.points(0)
def test_answers_can_be_read(answers):
    """All nine answers can be read.

    Whether they are right is for the hidden checks to say.
    """
    for name in CLOUDS:
        for key in ("ratios", "dimension", "meaning"):
            typed(answers, name, key)


def three_in_the_plane():
    direction = np.array([2.0, 1.0])
    clouds = {
        "Elongated": elongated_cloud(120, direction.copy(), 4, 0),
        "Spherical": spherical_cloud(120, 2, 0),
        "Two clusters": two_clusters(120, direction.copy(), 8, 0),
    }
    return {title: expect.array(X, (120, 2)) for title, X in clouds.items()}


def figure_clouds():
    """The three clouds in the plane, and their variance ratios"""
    clouds = three_in_the_plane()
    shapes = [figures.chart(figures.points(*X.T), title=title, equal_axes=True) for title, X in clouds.items()]
    ratios = [figures.line([1, 2], variance_ratios(X), label=title) for title, X in clouds.items()]
    return [*shapes, figures.chart(*ratios, title="Variance ratios", x_label="component", y_label="share")]
