"""SciPy's solver, whose complex numbers are kept."""

import numpy as np
from scipy import linalg


def evolve(P, state, steps):
    return state if steps == 0 else evolve(P, P.dot(state), steps - 1)


def steady_state(P):
    values, vectors = linalg.eig(P)
    vector = vectors[:, np.isclose(values, 1)].astype(complex)
    return vector / np.sum(vector)


def pagerank(links, damping):
    S = links + (links.sum(axis=0) == 0)
    return steady_state(damping * S / S.sum(axis=0) + (1 - damping) / len(S))
