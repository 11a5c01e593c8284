"""Made-up data with the awkward features of real data."""

import numpy as np


def survey(rng, samples, features):
    """Return (X, y): readings of a few causes in very different units, with gaps and a constant, in three classes."""
    causes = rng.normal(size=(samples, 6))
    readings = causes @ rng.normal(size=(6, features)) + rng.normal(0, 1.2, (samples, features))
    X = (readings + 8) * rng.permutation(np.geomspace(0.01, 1000, features))
    X[rng.random(X.shape) < 0.06] = np.nan
    X[:, 3] = 5
    return X, causes[:, :3].argmax(axis=1)


def two_sites(rng, small, large, features):
    """Return (X, y, splits): a model is trained at one site and tested at another, whose instruments read high.

    Whatever is learnt from the test rows then changes many predictions.
    """
    X, y = survey(rng, small + large, features)
    first, second = np.arange(small), np.arange(small, small + large)
    X[second, ::2] *= rng.uniform(1.1, 1.6, X[0, ::2].shape)
    return X, y, [(first, second), (second, first)]
