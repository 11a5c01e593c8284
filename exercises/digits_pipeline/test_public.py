import numpy as np
import pytest
from digits_pipeline import build_pipeline, compare_accuracy, components_for_variance
from digits_pipeline_checks import expect_accuracies, expect_counts, is_fitted, steps_of, two_factors
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from grader import expect, figures

DIGITS = load_digits().data
# Settings that change the model, but not its predictions on the checks' data. scikit-learn 1.10 has `alpha`
# in place of `C`, so whatever the installed version starts with is right too.
DEFAULTS = {PCA: {"whiten": False}, LogisticRegression: {"C": 1, "alpha": 1, "class_weight": None}}


def expect_steps(steps, kinds):
    order = ", ".join(kind.__name__ for kind in kinds)
    expect.that(len(steps) == len(kinds), f"The steps must be {order}.", observed=len(steps))
    for number, (step, kind) in enumerate(zip(steps, kinds, strict=True), start=1):
        expect.instance(step, kind, f"Step {number}")
    expect.that(not any(map(is_fitted, steps)), "The pipeline must not be fitted yet.", observed="fitted")
    for step, kind in zip(steps, kinds, strict=True):
        expect_defaults(step, kind)


def expect_defaults(step, kind):
    fresh = kind()
    for name, default in DEFAULTS.get(kind, {}).items():
        if hasattr(fresh, name):
            kept = getattr(step, name) in (default, getattr(fresh, name))
            expect.that(kept, f"Leave `{name}` of {kind.__name__} at its default.", observed=name)


def test_digits_count():
    """The digits need 31 components for 90% of their variance, and 40 for 95%."""
    expect_counts(components_for_variance, DIGITS, {0.9: 31, 0.95: 40})


def test_steps():
    """The pipeline is a scaler, a PCA and a classifier; for None it has no PCA."""
    steps = steps_of(build_pipeline(7))
    expect_steps(steps, [StandardScaler, PCA, LogisticRegression])
    expect.that(steps[1].n_components == 7, "The PCA must keep n_components components.", observed="other count")
    expect_steps(steps_of(build_pipeline(None)), [StandardScaler, LogisticRegression])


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
