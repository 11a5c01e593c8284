"""Inputs for the checks on choosing the number of components."""

import numpy as np


def measurements(rng, samples, features):
    """Return (X, y): noisy readings of three causes, in very different units, and a result of the same causes."""
    causes = rng.normal(size=(samples, 3))
    readings = causes @ rng.normal(size=(3, features)) + rng.normal(0, 0.5, (samples, features))
    X = (readings + 4) * np.geomspace(1, 100, features)
    return X, 10 + causes @ [3, -2, 2] + rng.normal(0, 1, samples)
