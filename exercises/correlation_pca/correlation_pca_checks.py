"""What the public and the hidden checks share."""

import numpy as np
from datasets import symmetric

from grader import expect


def unsorted_symmetric(rng, values):
    """A `symmetric` matrix whose eigenvalues `eig` doesn't happen to list in descending order."""
    for _ in range(200):
        R, vectors = symmetric(rng, values)
        if not np.allclose(np.linalg.eigvals(R), values):
            break
    return R, vectors


def expect_eigenpairs(result, values, vectors):
    found_values, found_vectors = expect.parts(result, "values", "vectors")
    expect.close(found_values, values, "The eigenvalues", atol=1e-4)
    expect.same_directions(found_vectors, vectors, "The eigenvectors", sine=1e-3)
    expect.orthonormal(found_vectors, "The eigenvectors", atol=1e-3)


def expect_scores(result, expected):
    """The sign of each column is free. The tolerance has room for steps that are each rounded to four decimals."""
    expect.close_up_to_sign(result, expected, "The scores", of="columns", atol=1e-3)
