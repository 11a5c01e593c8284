"""Inputs and comparisons that both sets of checks on the pitfalls use."""

import numpy as np
from datasets import cloud

from grader import expect


def pairs_of_features(rng, correlations, samples):
    """Features of variance 1, in pairs with these correlations. A pair's eigenvalues are 1 + r and 1 − r."""
    white, _ = cloud(rng, np.ones(2 * len(correlations)), samples)
    r = np.array(correlations)
    first, other = np.hsplit(white, 2)
    return np.hstack([first, r * first + np.sqrt(1 - r**2) * other])


def cloud_with_scores(rng, spectrum, samples):
    """Return (X, axes, scores): row i of X lies at `scores[i]` along the axes from the mean."""
    X, axes = cloud(rng, spectrum, samples)
    return X, axes, np.linalg.solve(axes.T, (X - X.mean(axis=0)).T).T


def expect_scores(found, expected, what):
    """The columns are as expected, each with either sign."""
    found = expect.array(found, expected.shape, what)
    expect.close(found * np.where((found * expected).sum(axis=0) < 0, -1, 1), expected, what, atol=1e-6)


def expect_split(result, train_scores, test_scores):
    """Both sets of scores are as expected, and a column has the same sign in both."""
    train, test = expect.parts(result, "train_scores", "test_scores")
    train = expect.array(train, train_scores.shape, "The training scores")
    test = expect.array(test, test_scores.shape, "The test scores")
    expect_scores(train, train_scores, "The training scores")
    expect_scores(test, test_scores, "The test scores")
    alike = np.sign((train * train_scores).sum(axis=0)) == np.sign((test * test_scores).sum(axis=0))
    expect.that(alike.all(), "A component has one sign for the training rows and the other for the test rows.")


def expect_eigenbasis(result, C, eigenvalues):
    """Any orthonormal eigenvectors are right, as a repeated eigenvalue has many."""
    values, vectors = expect.parts(result, "values", "vectors")
    expect.close(values, eigenvalues, "The eigenvalues")
    rows = expect.array(vectors, C.shape, "The eigenvectors", complex_ok=True)
    # Solvers choose different vectors, so a mistake is recognised by the property that it breaks.
    overlaps = np.abs(rows @ rows.conj().T)
    expect.close(np.diag(overlaps), np.ones(len(C)), "The eigenvectors' squared lengths")
    images = rows @ C
    quotients = (images * rows.conj()).sum(axis=1)
    orthogonal = np.allclose(overlaps, np.eye(len(C)), atol=1e-6)
    are_eigenvectors = np.allclose(images, quotients[:, None] * rows, atol=1e-5)
    expect.that(are_eigenvectors, "The rows of `vectors` are not eigenvectors.", observed=str(orthogonal))
    in_order = np.allclose(quotients, eigenvalues, atol=1e-5)
    expect.that(in_order, "The eigenvectors are not in the order of their eigenvalues.", observed="order")
    expect.that(orthogonal, "The eigenvectors are not orthogonal to each other.", observed="skew")


def expect_svd(result, X, singular_values):
    """The factors have the thin shapes, are orthonormal, and multiply to X."""
    U, s, Vt = expect.parts(result, "U", "s", "Vt")
    U, Vt = expect.array(U, X.shape, "U"), expect.array(Vt, (X.shape[1],) * 2, "Vt")
    expect.close(s, singular_values, "The singular values", atol=1e-7 * singular_values[0])
    expect.orthonormal(U.T, "The columns of U")
    expect.orthonormal(Vt, "Vt")
    expect.close((U * singular_values) @ Vt, X, "The product of the factors", atol=1e-5)


def expect_circle(result, n, radius):
    """The points may start anywhere and come in any order."""
    points = expect.array(result, (n, 2), "The circle") @ [1, 1j]
    expect.close(np.abs(points), np.full(n, radius), "The distances from the origin", atol=0)
    angles = np.sort(np.angle(points))
    gaps = np.sort(np.diff(angles, append=angles[0] + 2 * np.pi))
    expect.close(gaps, np.full(n, 2 * np.pi / n), "The angles between neighbours")


def best_accuracy(scores, labels):
    """The best mean of the two classes' rates that a threshold on the scores can reach."""
    classes = [np.sort(scores[labels == label]) for label in (0, 1)]
    zeros, ones = (np.searchsorted(each, scores, side="right") / len(each) for each in classes)
    return (1 + np.abs(zeros - ones).max()) / 2


def principal_scores(X):
    """The points' two scores, as columns, from the angle of the long axis."""
    points = X @ [1, 1j]
    points = points - points.mean()
    turned = points * np.exp(-0.5j * np.angle((points**2).sum()))
    return np.column_stack([turned.real, turned.imag])


def expect_hidden_classes(result, n):
    """The data meets the three conditions of the statement."""
    X, y = expect.parts(result, "X", "y")
    X, y = expect.array(X, (n, 2), "X"), expect.array(y, (n,), "y")
    counts = [np.count_nonzero(y == label) for label in (0, 1)]
    expect.that(sum(counts) == n and min(counts) >= n / 3, "The labels must be 0 and 1, each on a third or more.")
    scores = principal_scores(X)
    first, second = scores.var(axis=0)
    expect.that(first >= 8.999999 * second, "The first component has less than 90% of the variance.", observed="round")
    blind = best_accuracy(scores[:, 0], y) <= 0.700001
    expect.that(blind, "The first component tells the classes apart, with over 70% accuracy.", observed="visible")
    clear = second > 1e-20 * first and best_accuracy(scores[:, 1], y) >= 0.949999
    expect.that(clear, "No threshold on the second component is 95% accurate.", observed="mixed")
