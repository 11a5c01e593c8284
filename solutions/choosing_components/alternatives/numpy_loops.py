"""NumPy alone, with `eig`, loops, lists and a strict comparison."""

import numpy as np


def spectrum(X):
    values, _ = np.linalg.eig(np.cov(X, rowvar=False))
    return sorted(values.astype(complex), key=abs, reverse=True)


def k_by_variance(eigenvalues, threshold):
    total = 0
    for k, value in enumerate(eigenvalues, start=1):
        total += value
        if total > threshold * sum(eigenvalues):
            return k
    return len(eigenvalues)


def scree_line(eigenvalues, tail):
    j = np.arange(1, len(eigenvalues) + 1)
    across, up = j[-tail:], eigenvalues[-tail:]
    slope = np.sum((across - across.mean()) * (up - up.mean())) / np.sum((across - across.mean()) ** 2)
    return [up.mean() + slope * (each - across.mean()) for each in j]


def k_by_scree(eigenvalues, tail):
    line = scree_line(eigenvalues, tail)
    for j in range(len(eigenvalues) - tail):
        if eigenvalues[j] < line[j]:
            return j
    return len(eigenvalues) - tail


def k_by_cross_validation(X, y, candidates, folds):
    errors = np.zeros(len(candidates))
    for block in np.array_split(np.arange(len(X)), folds):
        known, answers = np.delete(X, block, axis=0), np.delete(y, block)
        mean, deviation = known.mean(axis=0), known.std(axis=0, ddof=1)
        known, new = (known - mean) / deviation, (X[block] - mean) / deviation
        axes = np.linalg.eigh(np.cov(known.T))[1][:, ::-1]
        for i, k in enumerate(candidates):
            weights = np.linalg.pinv(known @ axes[:, :k]) @ answers
            errors[i] += np.mean((new @ axes[:, :k] @ weights + answers.mean() - y[block]) ** 2) / folds
    return np.array(candidates)[errors.argmin()], errors
