"""Least squares on (P - I) x = 0 with the extra equation sum(x) = 1. States are rows of shape (1, n)."""

import numpy as np


def evolve(P, state, steps):
    return np.matrix(state) * np.matrix(P).T ** steps


def steady_state(P):
    n = len(P)
    equations = np.vstack([P - np.eye(n), np.ones(n)])
    return np.linalg.lstsq(equations, np.eye(n + 1)[n], rcond=None)[0].reshape(1, n)


def pagerank(links, damping):
    n = len(links)
    columns = [column / column.sum() if column.any() else np.ones(n) / n for column in links.T]
    return steady_state(damping * np.column_stack(columns) + (1 - damping) * np.ones((n, n)) / n)
