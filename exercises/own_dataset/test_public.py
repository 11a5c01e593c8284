import numpy as np
from own_dataset import build_model, compare_models, components_needed
from own_dataset_inputs import survey, two_sites
from own_dataset_table import read_table
from pipelines import expect_steps
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from grader import expect


def test_file(handed_in, note):
    """Your file has a target, and enough rows, features and classes."""
    note(read_table(handed_in[".csv"]).summary)


def test_components_needed():
    """The number of components for 90% is right on data with gaps, mixed units and a constant column."""
    counts = []
    for samples, features in ((80, 16), (60, 40)):
        X, _ = survey(np.random.default_rng(0), samples, features)
        with expect.unchanged(X, "X"):
            counts.append(expect.number(components_needed(X), "k"))
    expect.close(counts, [9, 15], "k for two data sets")


def test_model():
    """The pipeline fills, standardises, reduces and classifies, and leaves PCA out for None."""
    X, y = survey(np.random.default_rng(0), 61, 16)
    for k, expected in ((4, [-0.28256, -0.35308, -0.36436]), (None, [-0.55871, -0.49853, 0.05725])):
        model = build_model(k)
        expect.instance(model, Pipeline, "The model")
        model.fit(X[1:], y[1:])
        expect.close(model.decision_function(X[:1]), [expected], "The scores of a new row's classes", atol=1e-4)
    # A PCA that keeps every component changes no score, so only the steps show it.
    for k, reduction in ((None, []), (1, [PCA(1)]), (40, [PCA(40)])):
        expect_steps(build_model(k), [SimpleImputer(), StandardScaler(), *reduction, RidgeClassifier()])


def test_comparison():
    """Both accuracies come from models that have seen the training rows alone."""
    X, y, splits = two_sites(np.random.default_rng(0), 40, 200, features=16)
    for k, pairs, expected in ((5, splits[:1], [0.51, 0.645]), (2, splits[1:], [0.65, 0.5])):
        result = expect.parts(compare_models(X.copy(), y.copy(), k, pairs), "full", "reduced")
        expect.close(result, expected, "The accuracies", atol=1e-4)
