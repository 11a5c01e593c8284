"""Small things that I need in several exercises."""

import numpy as np


def unit(v):
    return v / np.sqrt(np.sum(v * v))


def demean(X):
    return X - X.mean(axis=0, keepdims=True)


def scatter(X):
    return demean(X).T @ demean(X) / (X.shape[0] - 1)


def descending_eigh(S):
    values, vectors = np.linalg.eigh(S)
    return values[::-1], vectors[:, ::-1].T
