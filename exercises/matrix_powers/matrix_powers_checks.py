"""What the public and the hidden checks share."""

import numpy as np
from yes_or_no import expect_answers

from grader import expect

TOLERANCE = 1e-6


def expect_power(result, expected):
    expect.close(result, expected, "The power", rtol=0, atol=TOLERANCE * np.abs(expected).max())


def expect_spectrum(result, expected):
    expect.same_spectrum(result, expected, "The eigenvalues", rtol=0, atol=TOLERANCE * np.abs(expected).max())


def expect_invariants(result, trace, determinant):
    found_trace, found_determinant = expect.parts(result, "trace", "determinant")
    expect.close(found_trace, trace, "The trace", rtol=TOLERANCE, atol=0)
    expect.close(found_determinant, determinant, "The determinant", rtol=TOLERANCE, atol=0 if determinant else 1e-9)


def expect_verdicts(is_invertible, invertible, singular):
    """Both map a description to a spectrum."""
    expect_answers("is_invertible", lambda values: is_invertible(np.array(values)), invertible, singular)
