"""What the public and the hidden checks share."""

import numpy as np
from datasets import orthonormal_rows

from grader import expect


def with_singular_values(rng, shape, values):
    """A matrix with these singular values. Any others are zero."""
    left, right = (orthonormal_rows(rng, len(values), size) for size in shape)
    return (left.T * values) @ right


def expect_svd(result, A, values):
    """The result is an SVD of A, whose singular values above zero are `values`. It may go on with zeros."""
    U, s, Vt = expect.parts(result, "U", "s", "Vt")
    s = expect.array(s, (None,), "The singular values")
    negligible = max(1e-4, 1e-6 * values[0])
    expect.that((np.diff(s) < negligible).all(), "The singular values must descend.", observed="unsorted")
    expected = np.zeros(min(A.shape) if len(s) == min(A.shape) else len(values))
    expected[: len(values)] = values
    expect.close(s, expected, "The singular values", atol=negligible)
    U, Vt = expect.array(U, (len(A), len(s)), "U"), expect.array(Vt, (len(s), A.shape[1]), "Vt")
    lengths = np.linalg.norm(U, axis=0).round(6)  # without the noise, equal mistakes give equal lengths
    expect.close(lengths, np.ones(len(s)), "The lengths of the columns of U", atol=1e-3)
    expect.orthonormal(Vt, "The rows of Vt", atol=1e-3)
    expect.orthonormal(U.T, "The columns of U", atol=1e-3)
    stretches, slack = U.T @ A @ Vt.T, 1e-3 * values[0]
    singular = np.abs(np.abs(stretches) - np.diag(expected)).max() < slack
    expect.that(singular, "U and Vt must hold the singular vectors, in the order of s.", observed=np.abs(stretches))
    # Which signs clash depends on the solver, so a known mistake is recognised without them.
    matched = np.diag(stretches).min() > -slack
    expect.that(matched, "U @ np.diag(s) @ Vt must equal A, but some terms have the wrong sign.", observed="signs")


def expect_infinite(result):
    """The condition number of a matrix of deficient rank."""
    infinite = np.size(result) == 1 and np.all(np.asarray(result) == np.inf)
    if not infinite:
        expect.number(result, "The condition number")
    # A ratio with rounding noise below the line could be any large number.
    observed = infinite or min(expect.number(result), 1e6)
    expect.that(infinite, "The condition number must be np.inf when the rank is below min(m, n).", observed=observed)
