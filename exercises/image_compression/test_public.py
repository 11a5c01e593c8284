import numpy as np
import pytest
from image_compression import energy, error, low_rank, storage
from image_compression_checks import disc_and_stripes, expect_picture

from grader import expect, figures

# Orthonormal rows, and the weights of the four layers that they make.
LEFT = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]) / 2
RIGHT = np.array([[4, 5, 2, 2], [5, -4, 2, -2], [2, -2, -4, 5], [2, 2, -5, -4]]) / 7
LAYERS = np.array([weight * np.outer(u, v) for weight, u, v in zip([501, 40, 24, 7], LEFT, RIGHT, strict=True)])


def test_known_layers():
    """Two layers, and then one, of a 4 × 4 image whose singular values are 501, 40, 24 and 7."""
    for k in (2, 1):
        expect_picture(low_rank(LAYERS.sum(axis=0), k), LAYERS[:k].sum(axis=0))


@pytest.mark.points(0.5)
def test_known_error():
    """The error of that image with two layers is 25, and with three it is 7."""
    for k, expected in [(2, 25), (3, 7)]:
        expect.close(error(LAYERS.sum(axis=0), k), expected, "The error", atol=1e-4)


@pytest.mark.points(0.5)
def test_known_energy():
    """The energy in the first two layers of that image, and in the first alone."""
    for k, expected in [(2, 0.997532), (1, 0.991213)]:
        expect.close(energy(LAYERS.sum(axis=0), k), expected, "The energy", atol=1e-4)


@pytest.mark.points(0.5)
def test_known_storage():
    """The storage for 5 layers of a 64 × 64 image, and for 2 layers of a 10 × 20 one."""
    for shape, k, expected in [((64, 64), 5, 0.157471), ((10, 20), 2, 0.31)]:
        expect.close(storage(shape, k), expected, "The storage", atol=1e-4)


def figure_compressed_images():
    """An image, and its first 1, 5 and 20 layers."""
    image = 255 * disc_and_stripes().clip(0, 1)
    compressed = [figures.image(low_rank(image.copy(), k), title=f"k = {k}") for k in (1, 5, 20)]
    return [figures.image(image, title="original"), *compressed]
