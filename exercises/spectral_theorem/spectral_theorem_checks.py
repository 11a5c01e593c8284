"""What the public and the hidden checks share."""

import numpy as np

from grader import expect


def factors(result, n):
    Q, Lambda = expect.parts(result, "Q", "Lambda")
    Q = expect.array(Q, (n, n), "Q")
    return Q, expect.array(Lambda, (n, n), "Lambda")


def expect_eigenvalues(result, values):
    """Check Lambda, and return Q."""
    Q, Lambda = factors(result, len(values))
    expect.close(np.diag(Lambda), values, "The diagonal of Lambda", atol=1e-4)
    expect.close(Lambda, np.diag(values), "The rest of Lambda", atol=1e-4)
    return Q


def expect_eigenpairs(result, values, vectors):
    """For distinct eigenvalues, whose eigenvectors are the rows of `vectors`."""
    Q = expect_eigenvalues(result, values)
    expect.same_directions(Q.T, vectors, "The columns of Q", sine=1e-3)
    expect.orthonormal(Q.T, "The columns of Q", atol=1e-3)


def expect_orthogonal_choice(result, A, values):
    """For repeated eigenvalues, where many choices of Q are right."""
    Q = expect_eigenvalues(result, values)
    residual = np.abs(A @ Q - Q * values).max() / np.abs(values).max()
    expect.that(residual < 1e-3, "Each column of Q must be an eigenvector for its entry of Lambda.", observed=np.abs(Q))
    lengths = np.linalg.norm(Q, axis=0)
    expect.close(lengths, np.ones(len(Q)), "The lengths of the columns of Q", atol=1e-3)
    # How skew the columns are depends on the solver, so a known mistake is recognised without it.
    orthogonal = np.abs(Q.T @ Q - np.diag(lengths**2)).max() < 1e-3
    expect.that(orthogonal, "The columns of Q must be orthogonal, also for a repeated eigenvalue.", observed="skew")
