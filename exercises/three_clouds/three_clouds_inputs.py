"""Tests of a random cloud's shape that a right cloud fails less than once in a billion, and the typed answers."""

import re

import numpy as np

from grader import expect
from grader.maths.answers import read_number, read_vector
from grader.maths.errors import Unreadable

CLOUDS = ("elongated", "spherical", "clusters")
# One letter, perhaps with its sentence or a reason after it, in which no other letter is offered.
LETTER = re.compile(r"[(\[ ]*([A-Ea-e])(?:[)\]. ]*| *[-–—:.,()\]](?!.*\b(?:[B-E]|or [Aa])\b) *\w+ \w\w.*)", re.DOTALL)
SIGMAS = 7
MANY = 15_000  # numbers, enough to judge their tails
WITHIN_ONE_DEVIATION = 0.6827
LIGHT_TAILS = 2.55  # a kurtosis: normal numbers have 3, and uniform ones 1.8


def drawn(make, n, d, *arguments):
    """Return a cloud from `make`, once its shape and its use of the seed are right."""
    X = expect.array(make(n, *arguments, 11), (n, d), "The cloud")
    first, again, other = (expect.array(make(6, *arguments, seed), (6, d), "The cloud") for seed in (0, 0, 2))
    expect.that(np.array_equal(first, again), "The same seed must give the same cloud.", observed="unseeded")
    expect.that(not np.array_equal(first, other), "Another seed must give another cloud.", observed="one seed")
    shared = (first == other).all(axis=1).any()
    expect.that(not shared, "Another seed must change every point.", observed="partly one seed")
    return X


def in_frame(X, direction):
    """The points in orthonormal coordinates of which the first lies along the direction."""
    return X @ np.linalg.qr(np.reshape(direction, (-1, 1)), mode="complete")[0]


def roughly(ratio):
    """A ratio to the nearest factor of √2, so that one mistake looks the same however its points were drawn."""
    return str(np.round(2 * np.log2(np.clip(ratio, 1e-9, 1e9))).astype(int))


def expect_standard_normal(Z, what):
    """The rows look like independent draws from the standard normal distribution."""
    Z = np.asfortranarray(Z)  # far quicker to sum down its columns
    margin = SIGMAS / np.sqrt(len(Z))
    off_centre = np.abs(Z.mean(axis=0)).max()
    expect.that(off_centre < margin, f"{what} is not centred where it should be.", observed=roughly(Z.std()))
    spreads = Z.std(axis=0)
    right = np.abs(spreads - 1).max() < margin / np.sqrt(2)
    # Light tails tell a uniform cloud from a normal one that is merely too narrow.
    kurtosis = np.mean(np.square(Z * Z)) / np.mean(Z * Z) ** 2
    tails = "light" if kurtosis < LIGHT_TAILS else "usual"
    expect.that(right, f"{what} has the wrong spread in some direction.", observed=f"{roughly(spreads)} {tails}")
    independent = np.abs(np.corrcoef(Z.T) - np.eye(Z.shape[1])).max() < margin
    expect.that(independent, f"{what} is drawn out in a direction in which it shouldn't be.", observed="tilted")
    near = (np.abs(Z) < 1).mean(axis=0)
    normal = np.abs(near - WITHIN_ONE_DEVIATION).max() < margin / 2
    normal &= Z.size < MANY or abs(kurtosis - 3) < 0.4
    expect.that(normal, f"{what} has the right spread, but is not normally distributed.", observed="not normal")
    # Independent numbers stray: their mean is never exactly 0, nor their spread 1, and a few lie far out.
    adjusted = off_centre < 1e-12 or any(np.abs(spreads**2 - (1 - lost / len(Z))).max() < 1e-12 for lost in (0, 1))
    cut_off = Z.size >= MANY and np.abs(Z).max() < 3.05
    expect.that(not adjusted and not cut_off, f"{what} was adjusted after it was drawn.", observed="adjusted")


def expect_spherical(spherical_cloud, n, d):
    expect_standard_normal(drawn(spherical_cloud, n, d, d), "The cloud")


def expect_elongated(elongated_cloud, n, direction, stretch):
    with expect.unchanged(direction, "The direction"):
        Z = in_frame(drawn(elongated_cloud, n, len(direction), direction, stretch), direction)
    Z[:, 0] /= stretch
    expect_standard_normal(Z, "The cloud")


def expect_clusters(two_clusters, n, direction, distance):
    """The distance must be at least 10, so that the side on which a point lies tells its cluster."""
    with expect.unchanged(direction, "The direction"):
        Z = in_frame(drawn(two_clusters, n, len(direction), direction, distance), direction)
    sides = np.where(Z[:, 0] > 0, 1, -1)
    balanced = abs(sides.mean()) < SIGMAS / np.sqrt(n)
    expect.that(balanced, "Half of the points must lie on either side of the origin.", observed=roughly(Z[:, 0].std()))
    apart = 2 * np.abs(Z[:, 0]).mean()
    right = abs(apart - distance) < 2 * SIGMAS / np.sqrt(n)
    expect.that(right, "The clusters are not at the right distance.", observed=roughly(apart / distance))
    Z[:, 0] -= sides * distance / 2
    for side in (1, -1):
        expect_standard_normal(Z[sides == side], "A cluster")
    distinct = len(np.unique(np.abs(Z).round(6).sum(axis=1)))  # mirror images count as copies
    expect.that(distinct > 0.75 * n, "One cluster is a copy of the other.", observed="copies")


def expect_close_clusters(two_clusters, n, direction, distance):
    """Clusters that overlap can't be told apart, but they still add to the variance along the direction."""
    Z = in_frame(expect.array(two_clusters(n, direction.copy(), distance, 11), (n, len(direction))), direction)
    expected = 1 + (distance / 2) ** 2
    right = abs(np.mean(Z[:, 0] ** 2) / expected - 1) < SIGMAS * np.sqrt(2 / n)
    expect.that(right, "Clusters that overlap are not at the right distance.", observed="overlapping")


def read_ratios(text):
    """Per cent becomes a decimal, so that `82%` counts as rounded."""
    return read_vector(text.replace("%", "*0.01"))


def typed_ratios(answers, cloud):
    """The ratios under a cloud, or none if they can't be read."""
    try:
        return read_ratios(answers.get(cloud, "ratios"))
    except Unreadable:
        return []


def typed(answers, cloud, key):
    """Read one answer: a list of three ratios, a dimension or a letter."""
    text = answers.get(cloud, key)
    expect.that(text, answers.conflict(cloud, key) or f"`{key}` is not answered under `{cloud}`.", observed="blank")
    if key == "meaning":
        chosen = LETTER.fullmatch(text)
        expect.that(bool(chosen), f"Under `{cloud}`, `meaning` must be one letter from A to E.")
        return chosen[1].upper()
    try:
        value = read_ratios(text) if key == "ratios" else read_number(text)
    except Unreadable as error:
        expect.that(False, f"Under `{cloud}`, `{key}` can't be read. {error}", observed="unreadable")
    return expect.array(value, (3,) if key == "ratios" else (), f"`{key}` under `{cloud}`")
