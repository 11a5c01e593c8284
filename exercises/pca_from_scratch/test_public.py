import numpy as np
import pca_from_scratch as student
import pytest
from datasets import unsorted_cloud
from pca_from_scratch_checks import ROADS, expect_pca

from grader import expect, figures

POINTS = [[13.0, 24.0, 5.0], [7.0, 16.0, 5.0], [14.0, 17.0, 7.0], [6.0, 23.0, 3.0]]  # their mean is (10, 20, 5)
COMPONENTS = [[0.6, 0.8, 0.0], [0.0, 0.0, 1.0]]
SCORES = [[5.0, 0.0], [-5.0, 0.0], [0.0, 2.0], [0.0, -2.0]]


def tilted_cloud():
    return np.random.default_rng(12).normal(size=(500, 2)) @ [[2.2, 1.4], [0, 0.6]]


@pytest.mark.points(1.5)
@pytest.mark.parametrize("road", ROADS)
def test_known_clouds(rng, road):
    """Both roads find the axes and the variances that two clouds were built with."""
    for spectrum, samples, k in [([9.5, 9, 7, 5, 3, 2, 1], 11, 5), ([5, 4, 3, 2, 1], 20, 5)]:
        X, axes = unsorted_cloud(rng, spectrum, samples)
        expect_pca(getattr(student, road)(X, k), axes[:k], spectrum[:k], road)


@pytest.mark.points(0.5)
def test_known_scores():
    """The scores of four points along two components, and along one."""
    for k in (2, 1):
        scores = student.project(np.array(POINTS), np.array(COMPONENTS[:k]))
        expect.close(scores, np.array(SCORES)[:, :k], "The scores", atol=1e-4)


@pytest.mark.points(0.5)
def test_known_reconstruction():
    """The way back from those scores."""
    from_two = [[13, 24, 5], [7, 16, 5], [10, 20, 7], [10, 20, 3]]
    from_one = [[13, 24, 5], [7, 16, 5], [10, 20, 5], [10, 20, 5]]
    for k, expected in [(2, from_two), (1, from_one)]:
        points = student.reconstruct(np.array(SCORES)[:, :k], np.array(COMPONENTS[:k]), np.array([10.0, 20.0, 5.0]))
        expect.close(points, expected, "The reconstructed points", atol=1e-4)


def figure_components():
    """A cloud and its components, each drawn two standard deviations long."""
    X = tilted_cloud()[:120]
    components, variances = expect.parts(student.pca_by_covariance(X.copy(), 2), "components", "variances")
    axes = expect.array(components, (2, 2)).T * 2 * np.sqrt(np.abs(expect.array(variances, (2,))))
    samples = figures.points(*(X - X.mean(axis=0)).T, label="centred samples")
    return [figures.chart(samples, figures.arrows(*np.hstack([axes, -axes]), label="± components"), equal_axes=True)]


def figure_reconstruction():
    """What is left of a cloud when only the first component is kept."""
    X = tilted_cloud()[:60] + np.array([4, 1])
    components, _ = expect.parts(student.pca_by_svd(X.copy(), 1), "components", "variances")
    first = expect.array(components, (1, 2))
    scores = expect.array(student.project(X.copy(), first), (len(X), 1))
    kept = expect.array(student.reconstruct(scores, first, X.mean(axis=0)), X.shape)
    series = [figures.points(*X.T, label="samples"), figures.points(*kept.T, label="reconstructed")]
    return [figures.chart(*series, equal_axes=True)]
