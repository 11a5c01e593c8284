"""What the public and the hidden checks share."""

import numpy as np

from grader import expect

ACCURACY = 0.005
# For each kind of sample: whether the strong factor, and whether the weak one, agrees with its class.
KINDS = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
FACTOR_OF_FEATURE = [0, 0, 0, 0, 1, 1]


def two_factors(rng, folds, shift=0):
    """Return (X, y) on which every solver makes the same predictions, so that the accuracies are known exactly.

    Four features repeat a strong factor, which is the first component once they are standardised. Two repeat a weak
    one, in larger units. Both factors are ±1, and the two classes are mirror images. Each entry of `folds` counts a
    class's samples of each of the KINDS in one stratified fold. `shift` is added to the features of the last fold.
    """
    blocks = [rng.permutation(np.repeat(KINDS, counts, axis=0))[:, FACTOR_OF_FEATURE] for counts in folds]
    shifts = np.zeros((sum(map(len, blocks)), len(FACTOR_OF_FEATURE)))
    shifts[-len(blocks[-1]) :] = shift
    samples = np.vstack(blocks)
    units = rng.uniform(1, 2, 6) * [1, 1, 1, 1, 8, 8]
    X = np.vstack([shifts - samples, shifts + samples]) * units + rng.uniform(-3, 3, 6)
    return X, np.repeat([0, 1], len(samples))


def expect_accuracies(result, full, reduced):
    found = [expect.number(value, "An accuracy") for value in expect.parts(result, "full", "reduced")]
    expect.close(found, [full, reduced], "The accuracies (full, reduced)", atol=ACCURACY)


def expect_counts(components_for_variance, X, counts):
    """`counts` maps each threshold to its number of components."""
    found = [expect.number(components_for_variance(X.copy(), threshold), "The count") for threshold in counts]
    expect.close(found, list(counts.values()), "The numbers of components", rtol=0, atol=0)
