"""Claimed solutions, for the public and the hidden checks of `verify`."""

import numpy as np
from yes_or_no import expect_answers


def as_numpy_gives(A):
    """The claim that even a literal comparison with NumPy accepts."""
    values, vectors = np.linalg.eig(A)
    return values, vectors.T


def expect_verdicts(verify, A, right, wrong):
    """`right` and `wrong` map a description to a claim, (values, vectors)."""
    right = {"NumPy's own answer, with the eigenvectors as rows": as_numpy_gives(A)} | right
    expect_answers("verify", lambda claim: verify(np.array(A), *map(np.array, claim)), right, wrong)
