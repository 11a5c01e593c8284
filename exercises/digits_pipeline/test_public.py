import numpy as np
import pytest
from digits_pipeline import build_pipeline, compare_accuracy, components_for_variance
from digits_pipeline_checks import expect_accuracies, expect_counts, two_factors
from pipelines import expect_steps
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from grader import expect, figures

DIGITS = load_digits().data


def test_digits_count():
    """The digits need 31 components for 90% of their variance, and 40 for 95%."""
    expect_counts(components_for_variance, DIGITS, {0.9: 31, 0.95: 40})


def test_steps():
    """The pipeline is a scaler, a PCA and a classifier; for None it has no PCA."""
    expect_steps(build_pipeline(40), [StandardScaler(), PCA(40), LogisticRegression()])
    expect_steps(build_pipeline(None), [StandardScaler(), LogisticRegression()])


@pytest.mark.points(2)
def test_accuracies(rng):
    """The accuracies are means over stratified, unshuffled folds.

    This data is small, and made so that the choice of solver doesn't matter.
    """
    X, y = two_factors(rng, [(10, 7, 3, 0), (9, 2, 8, 1)])
    batch = np.tile(np.repeat([0, 500], 20), 2)  # constant within a fold, so there is nothing to learn from it
    expect_accuracies(compare_accuracy(np.column_stack([X, batch]), y, 1, 2), full=24 / 40, reduced=28 / 40)
    X, y = two_factors(rng, [(10, 8, 2, 0), (9, 4, 6, 1), (10, 0, 10, 0)])
    expect_accuracies(compare_accuracy(X, y, 2, 3), full=37 / 60, reduced=37 / 60)


def figure_components():
    """The last few percent of the variance take many components"""
    thresholds = [0.5, 0.8, 0.9, 0.99]
    counts = [expect.number(components_for_variance(DIGITS[:200].copy(), share)) for share in thresholds]
    return [
        figures.chart(
            figures.line(counts, thresholds),
            figures.points(counts, thresholds),
            title="The first 200 digits",
            x_label="components",
            y_label="share of the variance",
        )
    ]
