"""Tables of ratings with some held out, and the error of a prediction. Handouts carry this file."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from grader import expect

FIRST_LEVEL, SECOND_LEVEL = 1, 0.75
FEWEST_KNOWN = 5  # in any row or column


@dataclass
class Table:
    whole: np.ndarray
    missing: np.ndarray  # true for the ratings that are held out

    @property
    def given(self):
        return np.where(self.missing, np.nan, self.whole)


def table(rng, shape, known=0.8, noise=0.05, factors=(0.8, 0.25, 0.15)):
    """Ratings in half stars, of which about the share `known` is given. `factors` are their spreads, in stars."""
    # Each from a stream of its own, so that the places of the gaps say nothing of what belongs in them.
    of_traits, of_noise, of_gaps = rng.spawn(3)
    users, products = (_traits(of_traits, count, 1 + len(factors)) for count in shape)
    liking = 2.75 + 0.33 * users[:, :1] + 0.68 * products[:, 0] + users[:, 1:] * factors @ products[:, 1:].T
    whole = (np.round(2 * (liking + of_noise.normal(0, noise, shape))) / 2).clip(0.5, 5)
    draws = of_gaps.random(shape)
    missing = draws > known
    for axis in (0, 1):
        np.put_along_axis(missing, draws.argpartition(FEWEST_KNOWN, axis).take(range(FEWEST_KNOWN), axis), False, axis)
    return Table(whole, missing)


def _traits(rng, count, number):
    """Uncorrelated columns of mean 0 and variance 1, so that every table is about as hard as any other."""
    drawn = rng.uniform(-1, 1, (count, number))
    return np.linalg.qr(drawn - drawn.mean(axis=0))[0] * np.sqrt(count)


def prediction_of(predict_ratings, case):
    """Call the student's function, and require a table of the right shape that is finite in the gaps."""
    result = predict_ratings(case.given)
    with suppress(TypeError, ValueError):  # it is no table of numbers, as `expect.array` will say
        if np.shape(result) == case.whole.shape:
            result = np.where(case.missing | np.isfinite(result), result, case.whole)
    result = expect.array(result, None, "The predictions")
    is_transposed = result.shape != case.whole.shape and result.shape[::-1] == case.whole.shape
    expect.that(not is_transposed, "The predictions have their rows and columns swapped.", observed="transposed")
    return expect.array(result, case.whole.shape, "The predictions")


@np.errstate(over="ignore")
def error_of(prediction, case):
    """The root of the mean squared error on the held-out ratings."""
    return float(np.sqrt(np.mean((prediction - case.whole)[case.missing] ** 2)))


def expect_level(prediction, case, level, note=None):
    """Require an error of at most `level`. A public check gives its `note`, by which the student learns the error."""
    error = error_of(prediction, case)
    if note:
        m, n = case.whole.shape
        note(f"On the {m} × {n} table your error is {error:.3g}, where the level is {level}.")
    if error > level:
        expect.that(False, f"The error is above {level}.", observed=_kind_of_slip(prediction, case) or error)


@np.errstate(all="ignore")
def _kind_of_slip(prediction, case):
    """Name the slips that look alike whatever the method and its random start."""
    guesses, truths = prediction[case.missing], case.whole[case.missing]
    if np.ptp(guesses) < 1e-9:
        return "one number" if abs(guesses[0]) > 1e-9 else "zeros"
    scale = guesses.mean() / truths.mean()
    if error_of(prediction - guesses.mean() + truths.mean(), case) < 1.2:  # right but for its mean
        for name, (least, most) in {"centred": (-0.06, 0.06), "diluted": (0.5, 0.88), "doubled": (1.9, 2.1)}.items():
            if least < scale < most:
                return name
    # In a sum of a row's number and a column's, two rows differ by the same amount in every column.
    twists = np.diff(np.diff(np.where(case.missing, prediction, np.nan), axis=0), axis=1)
    is_a_sum = np.nanmedian(np.abs(twists)) < 1e-9 if np.isfinite(twists).any() else False
    is_rounded = not (2 * guesses % 1).any()
    return "no factors" if is_a_sum and not is_rounded and error_of(prediction, case) <= FIRST_LEVEL else ""
