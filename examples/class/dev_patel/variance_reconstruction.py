from linalg_tools import demean, descending_eigh, scatter, unit


def projected_variance(X, direction):
    return unit(direction) @ scatter(X) @ unit(direction)


def reconstruction_error(X, direction):
    u = unit(direction)
    lost = demean(X) - (demean(X) @ u)[:, None] * u
    return (lost**2).sum() / (X.shape[0] - 1)


def best_line(X):
    return X.mean(axis=0), descending_eigh(scatter(X))[1][0]
