"""Lists and loops, scaling by the largest entry, a stop on the residual, and results rounded to four decimals."""

import math
import random

import numpy as np


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def power_iteration(A):
    rows = [[float(entry) for entry in row] for row in A]
    x = [random.uniform(-1, 1) for _ in rows]
    for _ in range(200):
        y = [dot(row, x) for row in rows]
        value = dot(x, y) / dot(x, x)
        if math.dist(y, [value * entry for entry in x]) < 1e-4:
            break
        largest = max(y, key=abs)
        x = [entry / largest for entry in y]
    return [value, [entry / math.hypot(*x) for entry in x]]


def power_pca(X, k):
    columns = [[entry - sum(column) / len(column) for entry in column] for column in X.T.tolist()]
    C = [[dot(u, v) / (len(X) - 1) for v in columns] for u in columns]
    components, variances = [], []
    for _ in range(k):
        value, x = power_iteration(C)
        C = [[entry - value * x[i] * x[j] for j, entry in enumerate(row)] for i, row in enumerate(C)]
        components.append([round(entry, 4) for entry in x])
        variances.append(round(value, 4))
    return components, variances


def compare_with_eigh(X, components, variances):
    _, singular, axes = np.linalg.svd(X - X.mean(axis=0))
    true = singular**2 / (len(X) - 1)
    errors = [abs(variance - true[i]) / true[i] for i, variance in enumerate(variances)]
    sines = [math.sqrt(abs(1 - dot(component, axes[i]) ** 2)) for i, component in enumerate(components)]
    return [max(errors), max(sines)]
