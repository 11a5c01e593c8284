import numpy as np
import pytest
from kl_transform import covariance_kernel, denoise, eigenimages, forward, inverse
from kl_transform_inputs import expect_eigenimages, kernel_of, mixtures, spots, stack

from grader import expect, figures

VARIANCES = [12.0, 6.0, 3.0, 1.0]


def test_kernel(rng):
    """The kernel holds the covariance of every pixel with every other."""
    for h, w in ((2, 3), (4, 3)):
        images, patterns = stack(rng, VARIANCES, 9, h, w)
        with expect.unchanged(images, "The images"):
            K = covariance_kernel(images)
        expect.close(K, kernel_of(VARIANCES, patterns), "The kernel")


def test_eigenimages(rng):
    """Eigenimages come with their variances, largest first."""
    _, patterns = stack(rng, VARIANCES, 9, 4, 5)
    K = kernel_of(VARIANCES, patterns)
    for count in (3, 2):
        with expect.unchanged(K, "The kernel"):
            result = eigenimages(K, count)
        expect_eigenimages(result, patterns[:count], VARIANCES[:count])


@pytest.mark.points(0.5)
def test_forward(rng):
    """The forward transform finds how much of each eigenimage was added to the mean."""
    images, patterns = stack(rng, VARIANCES, 9, 4, 5)
    weights = rng.normal(2, 3, (6, 3))
    mixed = images[0] + mixtures(weights, patterns)
    for count in (3, 2):
        with expect.unchanged(mixed, "The images"):
            coefficients = forward(mixed, patterns[:count], images[0])
        expect.close(coefficients, weights[:, :count], "The coefficients")


@pytest.mark.points(0.5)
def test_inverse():
    """The inverse transform adds the weighted eigenimages to the mean."""
    basis = np.array([[[0.6, 0.8, 0], [0, 0, 0]], [[0, 0, 0.8], [0, -0.6, 0]]])
    mean = np.array([[1.5, 2, 3], [4, 5, 6]])
    first, second = [[4.5, 6, 11], [4, -1, 6]], [[1.5, 2, -1], [4, 8, 6]]
    expect.close(inverse(np.array([[5.0, 10], [0, -5], [0, 0]]), basis, mean), [first, second, mean], "The images")
    expect.close(inverse(np.array([[0.0, -5], [5, 10]]), basis, mean), [second, first], "The images")


def test_denoise(rng):
    """Denoising removes whatever lies outside the leading eigenimages."""
    examples, patterns = stack(rng, VARIANCES, 9, 4, 5)
    for count in (3, 2):
        clean = examples.mean(axis=0) + mixtures(rng.normal(1, 3, (6, count)), patterns)
        noise = mixtures(rng.normal(size=(6, 10)), patterns[count:])
        expect.close(denoise(clean + noise, examples, count), clean, "The denoised images")


def figure_eigenimages():
    """Eigenimages of a wandering spot"""
    basis, _ = expect.parts(eigenimages(covariance_kernel(spots(np.random.default_rng(0), 60)), 4), "basis", "values")
    basis = expect.array(basis, (4, 9, 11))
    # Signs are free. Fix them, so that a right picture isn't the negative of the expected one.
    upright = [image * np.sign(image.flat[np.abs(image).argmax()]) for image in basis]
    return [figures.image(image, title=f"Eigenimage {p}") for p, image in enumerate(upright, start=1)]


def figure_denoising():
    """A noisy spot, denoised with five eigenimages"""
    rng = np.random.default_rng(1)
    examples, clean = spots(rng, 60), spots(rng, 2)
    noisy = clean + rng.normal(0, 0.2, clean.shape)
    denoised = expect.array(denoise(noisy.copy(), examples, 5), clean.shape)
    stages = {"Clean": clean, "Noisy": noisy, "Denoised": denoised}
    return [figures.image(images[0], title=title) for title, images in stages.items()]
