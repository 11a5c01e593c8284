"""What the public and the hidden checks share."""

import numpy as np

from grader import expect


def disc_and_stripes():
    """A 64 × 64 image from 0 to 1: a ramp, a disc, stripes and a little noise."""
    y, x = np.indices((64, 64))
    disc, stripes = np.hypot(x - 32, y - 32) < 14, np.sin(x / 3) > 0.5
    return 0.5 * x / 64 + 0.3 * disc + 0.2 * stripes + np.random.default_rng(3).normal(0, 0.02, (64, 64))


def expect_picture(result, exact):
    """The result is `exact`, perhaps clipped to 0…255, perhaps rounded to whole numbers."""
    picture = expect.array(result, exact.shape, "The compressed image")
    clipped = picture.min() >= 0 and picture.max() <= 255
    rounded = (picture == picture.round()).all()
    expected = exact.clip(0, 255) if clipped else exact
    expect.close(picture, expected, "The compressed image", atol=0.51 if rounded else 0.01)  # single precision passes
