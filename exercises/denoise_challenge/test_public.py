import pytest
from denoise_challenge import denoise
from denoise_challenge_inputs import FIRST_LEVEL, SECOND_LEVEL, estimate_of, expect_level, recording

from grader import figures


@pytest.mark.points(1.5)
def test_first_level(rng, note):
    """Under moderate noise, the error is at most 0.85: on a tall matrix, and on a wide one."""
    for case in (recording(rng, (70, 50), [11, 9], sigma=0.5), recording(rng, (48, 64), [9, 8, 7], sigma=3.0)):
        expect_level(estimate_of(denoise, case), case, FIRST_LEVEL, note)


@pytest.mark.points(2)
def test_second_level(rng, note):
    """The error is at most 0.75, whether the noise is loud or faint, and with three layers or with one."""
    loud, faint = recording(rng, (80, 60), [7, 6, 6], sigma=2.0), recording(rng, (50, 90), [90, 80, 70], sigma=0.02)
    for case in (loud, faint, recording(rng, (32, 30), [9], sigma=1.0)):
        expect_level(estimate_of(denoise, case), case, SECOND_LEVEL, note)


def figure_denoised(rng):
    """A matrix of rank 3: its noisy copy, your estimate, and the clean matrix."""
    case = recording(rng, (48, 64), [6, 5, 4], sigma=1.0)
    pictures = {"noisy": case.noisy, "estimate": estimate_of(denoise, case), "clean": case.clean}
    return [figures.image(matrix, title=title) for title, matrix in pictures.items()]
