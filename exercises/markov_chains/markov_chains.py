"""Markov chains and PageRank. P[i, j] is the probability of moving from j to i."""

import numpy as np


def evolve(P, state, steps):
    """Return the state after `steps` steps."""
    raise NotImplementedError


def steady_state(P):
    """Return the vector that a step leaves as it is, scaled so that its entries sum to 1."""
    raise NotImplementedError


def pagerank(links, damping):
    """Return each page's rank. links[i, j] is 1 if page j links to page i."""
    raise NotImplementedError
