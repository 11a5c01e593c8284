import linalg_tools as tools
import numpy as np

generator = np.random.default_rng(7)


def power_iteration(A):
    v = generator.standard_normal(A.shape[0])
    for _ in range(80):
        v = tools.unit(A @ v)
    return np.linalg.norm(A @ v), v


def power_pca(X, k):
    S, found = tools.scatter(X), []
    while len(found) < k:
        value, v = power_iteration(S)
        found.append((v, value))
        S = S - value * v[:, None] * v
    components, variances = zip(*found, strict=False)
    return np.stack(components), np.array(variances)


def compare_with_eigh(X, components, variances):
    values, axes = tools.descending_eigh(tools.scatter(X))
    error = max(abs(mine - true) / true for mine, true in zip(variances, values, strict=False))
    sine = max(np.linalg.norm(mine - (mine @ true) * true) for mine, true in zip(components, axes, strict=False))
    return error, sine
