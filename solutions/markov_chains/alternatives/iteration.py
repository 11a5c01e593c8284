"""Steps until the state hardly changes, with columns of shape (n, 1)."""

import numpy as np


def evolve(P, state, steps):
    x = np.reshape(state, (-1, 1))
    for _ in range(steps):
        x = np.dot(P, x)
    return x


def steady_state(P):
    x = np.ones((len(P), 1)) / len(P)
    while np.linalg.norm(P @ x - x) > 1e-6:
        x = P @ x
    return x


def pagerank(links, damping):
    n = links.shape[0]
    counts = links.sum(axis=0)
    S = np.where(counts > 0, links / np.maximum(counts, 1), 1 / n)
    return steady_state(damping * S + (1 - damping) / n)
