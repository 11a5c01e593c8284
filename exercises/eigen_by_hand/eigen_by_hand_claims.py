"""Put several claims to `verify` at once: which of them it gets wrong says what it overlooks."""

import numpy as np

from grader import expect


def as_numpy_gives(A):
    """The claim that even a literal comparison with NumPy accepts."""
    values, vectors = np.linalg.eig(A)
    return values, vectors.T


def expect_verdicts(verify, A, right, wrong):
    """`right` and `wrong` map a description to a claim, (values, vectors)."""

    def ask(claim):
        verdict = verify(np.array(A), *map(np.array, claim))
        is_verdict = isinstance(verdict, int | np.bool_ | np.integer) and verdict in (0, 1)
        expect.that(is_verdict, "verify must return one True or False.", observed=type(verdict).__name__)
        return bool(verdict)

    claims = {"NumPy's own answer, with the eigenvectors as rows": as_numpy_gives(A)} | right | wrong
    misjudged = [name for name, claim in claims.items() if ask(claim) == (name in wrong)]
    if misjudged:
        name = misjudged[0]
        ask(claims[name])  # a report shows the last call
        expect.that(False, f"verify must return {name not in wrong} for {name}.", observed="; ".join(misjudged))
