"""What the public and the hidden checks share."""

import numpy as np

from grader import expect

TOLERANCE = 1e-6


def expect_power(result, expected):
    expect.close(result, expected, "The power", rtol=0, atol=TOLERANCE * np.abs(expected).max())


def expect_spectrum(result, expected):
    expect.same_spectrum(result, expected, "The eigenvalues", rtol=0, atol=TOLERANCE * np.abs(expected).max())


def expect_invariants(result, trace, determinant):
    found_trace, found_determinant = expect.parts(result, "trace", "determinant")
    expect.close(found_trace, trace, "The trace", rtol=TOLERANCE)
    expect.close(found_determinant, determinant, "The determinant", rtol=TOLERANCE)


def expect_verdicts(is_invertible, invertible, singular):
    """Both map a description to a spectrum. Which of them are misjudged says what was overlooked."""

    def ask(values):
        verdict = is_invertible(np.array(values))
        is_verdict = isinstance(verdict, int | np.bool_ | np.integer) and verdict in (0, 1)
        expect.that(is_verdict, "is_invertible must return one True or False.", observed=type(verdict).__name__)
        return bool(verdict)

    spectra = invertible | singular
    misjudged = [name for name, values in spectra.items() if ask(values) == (name in singular)]
    if misjudged:
        name = misjudged[0]
        ask(spectra[name])  # a report shows the last call
        expect.that(False, f"is_invertible must return {name in invertible} for {name}.", observed="; ".join(misjudged))
