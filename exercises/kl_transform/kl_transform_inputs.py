"""Stacks of images whose eigenimages are known, and the comparison with them."""

import numpy as np
from datasets import cloud

from grader import expect


def stack(rng, variances, n, h, w):
    """Return (images, patterns): the images vary by `variances` along the first of h·w orthonormal patterns."""
    X, axes = cloud(rng, np.pad(variances, (0, h * w - len(variances))), samples=n)
    return X.reshape(n, h, w), axes.reshape(-1, h, w)


def kernel_of(variances, patterns):
    """The kernel with these eigenvalues and eigenimages."""
    pairs = zip(variances, patterns, strict=False)
    return sum(variance * np.multiply.outer(pattern, pattern) for variance, pattern in pairs)


def mixtures(weights, patterns):
    """One image for each row of weights."""
    pairs = zip(np.transpose(weights), patterns, strict=False)
    return sum(np.multiply.outer(column, pattern) for column, pattern in pairs)


def spots(rng, n, h=9, w=11):
    """Pictures of a bright spot that is never quite in the same place."""
    rows, columns = np.indices((h, w))
    down, across = rng.normal([h / 2 - 0.5, w / 2 - 0.5], [0.6, 1.1], (n, 2)).T[:, :, None, None]
    return np.exp(-((rows - down) ** 2 + (columns - across) ** 2) / 8)


def expect_eigenimages(result, patterns, variances):
    """`result` is (basis, variances) for these patterns, each with either sign."""
    basis, found = expect.parts(result, "basis", "variances")
    expect.close(found, variances, "The variances")
    rows = expect.array(basis, patterns.shape, "The eigenimages").reshape(len(patterns), -1)
    expect.same_directions(rows, patterns.reshape(rows.shape), "The eigenimages")
    expect.orthonormal(rows, "The eigenimages")
