from dataclasses import replace

import numpy as np
import pytest
from denoise_challenge import denoise
from denoise_challenge_inputs import FIRST_LEVEL, SECOND_LEVEL, error_of, estimate_of, expect_level, recording
from denoise_challenge_pars import estimates

from grader import expect


@pytest.mark.points(2)
def test_first_level_on_new_matrices(rng):
    """Under moderate noise, the error on new matrices is at most 0.85."""
    for case in (recording(rng, (60, 90), [10, 9, 8], sigma=0.1), recording(rng, (64, 64), [12, 11], sigma=5.0)):
        expect_level(estimate_of(denoise, case), case, FIRST_LEVEL)


@pytest.mark.points(0.5)
def test_whole_numbers(rng):
    """A matrix of integers reaches the first level too, and is left as it was."""
    case = recording(rng, (60, 44), [10, 9], sigma=20.0)
    case = replace(case, noisy=case.noisy.round().astype(int))
    given = case.noisy.copy()
    with expect.unchanged(given, "`noisy`"):
        estimate = estimate_of(lambda _, sigma: denoise(given, sigma), case)
    expect_level(estimate, case, FIRST_LEVEL)


@pytest.mark.points(2)
def test_second_level_at_any_rank(rng):
    """Under loud noise, the error is at most 0.75, whether the rank is low or high."""
    for case in (recording(rng, (30, 32), [9], sigma=4.0), recording(rng, (130, 100), np.full(8, 6), sigma=0.3)):
        expect_level(estimate_of(denoise, case), case, SECOND_LEVEL)


@pytest.mark.points(2)
def test_second_level_under_faint_noise(rng):
    """Under faint noise, the error is at most 0.75, on long and narrow matrices and at a high rank."""
    tall = recording(rng, (150, 40), [100, 80, 60, 40], sigma=0.01)  # its last layer has under a tenth of the energy
    wide = recording(rng, (40, 150), [40, 35, 30], sigma=7.0)
    for case in (tall, wide, recording(rng, (100, 120), np.full(8, 50), sigma=1.0)):
        expect_level(estimate_of(denoise, case), case, SECOND_LEVEL)


@pytest.mark.points(0)
@pytest.mark.needs("test_first_level_on_new_matrices")
def test_leaderboard(rng, metric):
    """The first level is reached, and three matrices whose layers fade into the noise get an estimate.

    Your mean error on them is your entry on the leaderboard. No points depend on it.
    """
    shapes = [(100, 70), (60, 120), (80, 80)]
    cases = [recording(rng, shape, np.geomspace(6, 1, 8), sigma=1.0) for shape in shapes]

    def pars():
        found = [{name: error_of(each, c) for name, each in estimates(c.noisy, c.sigma).items()} for c in cases]
        return {name: np.mean([errors[name] for errors in found]) for name in found[0]}

    metric("error", np.mean([error_of(estimate_of(denoise, case), case) for case in cases]), pars)
