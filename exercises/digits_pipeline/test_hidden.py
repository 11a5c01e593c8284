import numpy as np
import pytest
from comparisons import leaving_arguments
from datasets import cloud
from digits_pipeline import build_pipeline, compare_accuracy, components_for_variance
from digits_pipeline_checks import ACCURACY, expect_accuracies, expect_counts, two_factors
from pipelines import is_fitted, steps_of

from grader import expect

# In both folds the strong factor is right about 90% of the samples, and the weak one about 70%.
ALIKE = [(12, 6, 2, 0), (12, 6, 2, 0)]


def standardised(X):
    varying = X[:, X.std(axis=0) > 0]
    return (varying - varying.mean(axis=0)) / varying.std(axis=0)


def mixed_units(rng, samples, features):
    spectrum = 0.75 ** np.arange(features) * (np.arange(features) < samples - 1)
    return cloud(rng, spectrum, samples)[0] * rng.permutation(np.geomspace(1, 1000, features))


def running_shares(X):
    variances = np.linalg.svd(standardised(X), compute_uv=False) ** 2
    return np.cumsum([0, *variances]) / variances.sum()


def thresholds_for(X, counts):
    """For each count, a threshold halfway between its share and the one before, so that there is no tie."""
    shares = running_shares(X)
    return {float(shares[count - 1] + shares[count]) / 2: count for count in counts}


def three_classes(rng):
    """Return (X, y): unequal classes that overlap, on which other settings, folds or scores give other accuracies.

    The samples are fixed: none lies so near a boundary that solvers disagree about it, and fitting before the split,
    which has a check of its own, changes nothing.
    """
    fixed = np.random.RandomState(482)
    y = fixed.permutation(np.repeat([2, 5, 7], [19, 13, 8]))
    X = fixed.normal(size=(40, 7)) @ fixed.normal(size=(7, 7)) + fixed.normal(0, 1.2, (8, 7))[y]
    return rng.permutation(X * np.geomspace(1, 100, 7), axis=1) + rng.uniform(-3, 3, 7), y


def test_count_any_data(rng):
    """The count is right for any threshold, whatever the features' units."""
    X = mixed_units(rng, samples=40, features=12)
    expect_counts(components_for_variance, X, thresholds_for(X, [1, int(rng.integers(5, 9)), 12]))
    # Just either side of one share, so that any other scaling or rounding gives another count.
    X = mixed_units(rng, samples=20, features=6)
    X = X / X.std(axis=0) * [0.0011, 1, 0.0011, 30, 1e4, 0.01] + [0, 0, 0, 0, 0, 5e3]
    share = float(running_shares(X)[3])
    expect_counts(components_for_variance, X, {share - 2e-5: 3, share + 2e-5: 4})


@pytest.mark.points(0.5)
def test_count_awkward_data(rng):
    """The count is right for integers, constant features, and more features than samples."""
    X = np.round(100 * mixed_units(rng, samples=12, features=20)).astype(int)
    X[:, [3, 11]] = [0, 7]
    expect_counts(components_for_variance, X, thresholds_for(X, [int(rng.integers(3, 6)), 8]))
    X = rng.integers(0, 17, (80, 70))
    expect_counts(components_for_variance, X, thresholds_for(X, [66]))


@pytest.mark.points(0.5)
@pytest.mark.needs("test_count_any_data")
def test_data_unchanged(rng):
    """Counting components leaves the data unchanged."""
    X = mixed_units(rng, samples=20, features=6)
    [(threshold, count)] = thresholds_for(X, [3]).items()
    with expect.unchanged(X, "X"):
        found = components_for_variance(X, threshold)
    expect.integer(found, count, "The count")


@pytest.mark.needs("test_steps")
def test_pipeline_learns(rng):
    """Once fitted, the pipeline standardises, projects and classifies.

    Each call must make new steps, so that fitting one pipeline leaves the others alone.
    """
    y = np.tile([0, 1, 2], 10)
    corners = np.array([[4, 4, 4, 0, 0], [-4, -4, -4, 3, 3], [-4, -4, -4, -3, -3]])
    X = (corners[y] + rng.uniform(-0.3, 0.3, (30, 5))) * rng.uniform(1, 100, 5)
    pipeline, other = build_pipeline(2), build_pipeline(2)
    pipeline.fit(X.copy(), y)
    others = [*steps_of(other), *steps_of(build_pipeline(None))]
    expect.that(not any(map(is_fitted, others)), "Two pipelines share a step.", observed="shared")
    scaler, pca, _ = steps_of(pipeline)
    scores = expect.array(pca.transform(scaler.transform(X.copy())), (30, 2), "The projected data")
    expect.same_subspace(scores.T, np.linalg.svd(standardised(X))[0].T[:2], "The projected data", sine=1e-4)
    expect.close(pipeline.predict(X), y, "The predictions")


@pytest.mark.points(2)
@pytest.mark.needs("test_accuracies")
def test_fitted_after_split(rng):
    """The scaler and the PCA learn from the training folds alone.

    On this data, letting either of them see the held-out fold changes the accuracy a great deal.
    """
    # The shift is orthogonal to all that a model learns from one fold, but it dominates the two folds together.
    X, y = two_factors(rng, ALIKE, shift=100 * np.array([1, -1, 1, -1, 0, 0]))
    full, reduced = expect.parts(compare_accuracy(X, y, 1, 2), "full", "reduced")
    expect.close(reduced, 0.9, "The reduced accuracy", atol=ACCURACY)
    expect.close(full, 0.9, "The full accuracy", atol=ACCURACY)


@pytest.mark.needs("test_accuracies")
def test_held_out_fold_not_refitted(rng):
    """The held-out fold goes through the steps as they were fitted, and the data is left unchanged.

    Here the folds differ, and an honest estimate shows it. So does another model, or another score than accuracy.
    """
    # The shift puts a whole held-out fold on one side of the boundary, unless that fold is centred anew.
    X, y = two_factors(rng, ALIKE, shift=3)
    with expect.unchanged(X, "X"):
        result = compare_accuracy(X, y, 1, 2)
    expect_accuracies(result, full=0.5, reduced=0.5)
    X, y = three_classes(rng)
    expect_accuracies(leaving_arguments(compare_accuracy, X, y, 3, 3), full=0.6722, reduced=0.5989)
