"""Claimed solutions, for the public and the hidden checks of `verify`."""

import numpy as np
from yes_or_no import expect_answers


def as_numpy_gives(A):
    """The claim that even a literal comparison with NumPy accepts."""
    values, vectors = np.linalg.eig(A)
    return values, vectors.T


def expect_verdicts(verify, A, right, wrong):
    """`right` and `wrong` map a description to a claim, (values, vectors)."""

    def ask(question):
        return verify(*map(np.array, question))

    own = as_numpy_gives(A)
    right = {"NumPy's own answer, with the eigenvectors as rows": own} | right
    right, wrong = ({name: (A, *claim) for name, claim in claims.items()} for claims in (right, wrong))
    if not np.any(ask((A, *own))):
        # Rows and columns are alike here, which tells code that mixes them up from code that refuses everything.
        right["the axes, for a diagonal matrix"] = np.diag([1.0, 2.0]), [1.0, 2.0], np.eye(2)
    expect_answers("verify", ask, right, wrong)
