import numpy as np
import pytest
from comparisons import leaving_arguments
from image_compression import energy, error, low_rank, storage
from image_compression_checks import expect_picture

from grader import expect


def grey(rng, shape):
    """Floats so far from black and white that no approximation needs clipping."""
    return rng.uniform(90, 165, shape)


def black_and_white(rng, shape):
    """Eight-bit pixels near the two ends, so that approximations overshoot both."""
    shade = rng.integers(0, 12, shape)
    return np.where(rng.random(shape) < 0.5, shade, 255 - shade).astype(np.uint8)


def with_first_layers(draw, rng, shape, k):
    """An image and its first k layers. Layer k + 1 is clearly weaker, or rounding could decide which one is kept."""
    while True:
        image = draw(rng, shape)
        U, s, Vt = np.linalg.svd(image, full_matrices=False)
        if k == len(s) or s[k] < 0.95 * s[k - 1]:
            return image, U[:, :k] * s[:k] @ Vt[:k]


def faint(rng):
    """Yield (image, k): so dark that the fourth decimal of an error counts, and some with fewer than k layers."""
    for shape, k in [((6, 9), 1), ((9, 5), 2), ((7, 7), 4), ((24, 30), 21)]:
        yield rng.random(shape), k
    for rows in range(4, 8):
        yield np.outer(np.arange(1, rows + 1), [0.1, 0.3, 0.7, 0.2]), 1 + rows % 3


def squares(image):
    return np.linalg.svd(image, compute_uv=False) ** 2


def test_square_and_tall(rng):
    """Square and tall images are compressed.

    The image is left unchanged.
    """
    for shape, k in [((12, 12), 7), ((15, 9), 4), ((8, 5), 1), ((7, 6), 6)]:
        image, expected = with_first_layers(grey, rng, shape, k)
        with expect.unchanged(image, "The image"):
            result = low_rank(image, k)
        expect_picture(result, expected)


def test_wide(rng):
    """Wide images are compressed."""
    for shape, k in [((10, 17), 6), ((5, 8), 5)]:
        image, expected = with_first_layers(grey, rng, shape, k)
        expect_picture(low_rank(image, k), expected)
    for image in (
        grey(rng, (1, 6)),
        rng.uniform(250, 250.3, (4, 5)),
        grey(rng, (24, 30)),
        np.pad(np.full((2, 3), 0.7), (1, 2)),
    ):
        expect_picture(low_rank(image.copy(), len(image)), image)


def test_eight_bits(rng):
    """Images of 8-bit integers are compressed, and nothing wraps round."""
    for shape, k in [((14, 14), 5), ((12, 10), 3)]:
        image, expected = with_first_layers(black_and_white, rng, shape, k)
        picture = expect.array(low_rank(image, k), shape, "The compressed image")
        # Clipped first, so that a mistake looks the same whether or not the student clips.
        expect_picture(picture.clip(0, 255), expected)
        expect_picture(picture, expected)


def test_error(rng):
    """The error is the Frobenius norm of what is left out, and zero if nothing is."""
    for shape, k in [((12, 9), 3), ((7, 13), 1), ((6, 8), 6)]:
        image = grey(rng, shape)
        expected = np.sqrt(squares(image)[k:].sum())
        # By way of the squares, an error of zero comes out near 1e-8 of the image's norm.
        expect.close(error(image, k), expected, "The error", rtol=1e-5, atol=1e-3)
    for image, k in faint(rng):
        expect.close(leaving_arguments(error, image, k), np.sqrt(squares(image)[k:].sum()), "The error", atol=1e-4)


@pytest.mark.points(0.5)
def test_error_eight_bits(rng):
    """The error of an 8-bit image is measured without clipping, rounding or wrapping."""
    for shape, k in [((13, 11), 4), ((9, 9), 2)]:
        image = black_and_white(rng, shape)
        expected = np.sqrt(squares(image)[k:].sum())
        expect.close(error(image, k), expected, "The error", rtol=1e-5, atol=1e-3)


def test_energy(rng):
    """The energy is the first k layers' share of the squared singular values."""
    for shape, k in [((11, 8), 3), ((6, 12), 1), ((5, 7), 5)]:
        image = black_and_white(rng, shape).astype(float)
        expected = squares(image)[:k].sum() / (image**2).sum()
        expect.close(energy(image, k), expected, "The energy", atol=1e-4)
    for image, k in [(1e-5 * rng.random((5, 4)), 1), (rng.random((24, 30)), 12), (np.pad(np.ones((2, 2)), 1), 3)]:
        expected = squares(image)[:k].sum() / (image**2).sum()
        expect.close(leaving_arguments(energy, image, k), expected, "The energy", atol=1e-4)


@pytest.mark.points(0.5)
def test_energy_eight_bits(rng):
    """The energy of an 8-bit image."""
    for shape, k in [((10, 10), 2), ((9, 7), 4)]:
        image = black_and_white(rng, shape)
        expected = squares(image)[:k].sum() / squares(image).sum()
        expect.close(energy(image, k), expected, "The energy", atol=1e-4)


@pytest.mark.points(1.5)
def test_storage(rng):
    """The storage of wide and tall images, also when it is above 1."""
    short, long = int(rng.integers(12, 30)), int(rng.integers(40, 90))
    for shape, k in [((short, long), 5), ((long, short), 1), ((short, long), short)]:
        expect.close(storage(shape, k), k * (short + long + 1) / (short * long), "The storage", atol=1e-4)
