"""Markov chains and PageRank. P[i, j] is the probability of moving from j to i."""

import numpy as np


def evolve(P, state, steps):
    """Return the state after `steps` steps."""
    return np.linalg.matrix_power(P, steps) @ state


def steady_state(P):
    """Return the vector that a step leaves as it is, scaled so that its entries sum to 1."""
    values, vectors = np.linalg.eig(P)
    # The eigenvalue 1 needn't come first, and -1 has the same modulus.
    index = np.argmin(np.abs(values - 1))
    vector = vectors[:, index].real
    return vector / vector.sum()


def pagerank(links, damping):
    """Return each page's rank. links[i, j] is 1 if page j links to page i."""
    n = len(links)
    S = np.array(links, dtype=float)
    S[:, S.sum(axis=0) == 0] = 1
    S /= S.sum(axis=0)
    # The ranks sum to 1, so r = G r reads r = damping S r + jump: a linear system.
    jump = np.full(n, (1 - damping) / n)
    return np.linalg.solve(np.eye(n) - damping * S, jump)
