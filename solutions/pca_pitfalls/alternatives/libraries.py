"""Repairs that hand the work to scikit-learn and SciPy."""

import numpy as np
import scipy.linalg
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler


def first_component(X):
    return PCA(1).fit(X).components_


def variance_shares(X):
    return PCA().fit(StandardScaler().fit_transform(X)).explained_variance_ratio_


def eigenbasis(C):
    values, vectors = scipy.linalg.eigh(C)
    return values[::-1], vectors.T[::-1]


def deviations(X):
    variances = scipy.linalg.eigvalsh(np.cov(X.T))[::-1]
    variances[variances < 1e-13 * variances[0]] = 0
    return variances**0.5


def split_scores(train, test, k):
    pca = PCA(k)
    return pca.fit_transform(train), pca.transform(test)


def compress(X, k):
    return PCA(k).fit_transform(X)


def same_components(A, B):
    def upright(rows):
        return np.array([row * np.sign(row[np.abs(row) > 1e-6][0]) for row in rows])

    return np.allclose(upright(A), upright(B))


def tall_svd(X):
    Q, R = scipy.linalg.qr(X, mode="economic")
    U, s, Vt = scipy.linalg.svd(R)
    return Q @ U, s, Vt


def circle(n, radius):
    angles = np.radians(360 * np.arange(n) / n)
    return np.array([np.sin(angles), np.cos(angles)]).T * radius


def hidden_classes(n):
    along = np.arange(n // 2)
    X = [[height, x] for height in (4, -4) for x in along]
    return X, [0] * (n // 2) + [1] * (n // 2)
