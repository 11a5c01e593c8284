import numpy as np


def projected_variance(X, direction):
    u = direction / np.linalg.norm(direction)
    return np.var(np.dot(X, u))


def reconstruction_error(X, direction):
    u = direction / np.linalg.norm(direction)
    distances = []
    for x in X - np.mean(X, axis=0):
        distances.append(np.linalg.norm(x - np.dot(x, u) * u) ** 2)
    return np.mean(distances)


def best_line(X):
    values, vectors = np.linalg.eig(np.cov(X.T))
    return np.mean(X, axis=0), vectors[:, np.argmax(values)]
