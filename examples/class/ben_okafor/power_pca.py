import numpy as np


def covariance(X):
    Xc = X - np.mean(X, axis=0)
    return np.dot(Xc.T, Xc) / X.shape[0]


def power_iteration(A):
    b = np.random.rand(A.shape[0])
    for _ in range(100):
        b = np.dot(A, b)
        b = b / np.linalg.norm(b)
    return np.dot(b, np.dot(A, b)), b


def power_pca(X, k):
    C = covariance(X)
    components = []
    variances = []
    for _ in range(k):
        lam, b = power_iteration(C)
        C = C - lam * np.outer(b, b)
        components.append(b)
        variances.append(lam)
    return components, variances


def compare_with_eigh(X, components, variances):
    values, vectors = np.linalg.eigh(np.cov(X.T))
    errors = []
    sines = []
    for i in range(len(variances)):
        errors.append(abs(variances[i] - values[-1 - i]) / values[-1 - i])
        cos = np.dot(components[i], vectors[:, -1 - i])
        sines.append(np.sqrt(max(0, 1 - cos**2)))
    return max(errors), max(sines)
