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


def signed_like(result, expected):
    """The student's scores, with each column's sign chosen to agree with `expected`."""
    scores = expect.array(result, np.shape(expected), "The scores")
    return scores * np.where((scores * expected).sum(axis=0) < 0, -1, 1)
