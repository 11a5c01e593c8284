import numpy as np
import pytest
from comparisons import expect_axes, leaving_arguments
from kl_transform import covariance_kernel, denoise, eigenimages, forward, inverse
from kl_transform_inputs import expect_eigenimages, kernel_of, mixtures, stack

from grader import expect


def some_variances(rng, count):
    return np.geomspace(40, 1, count) * rng.uniform(0.9, 1.1, count)


def test_kernel_of_bytes(rng):
    """The kernel is right for 8-bit images with a pixel that never changes, and for faint and bright ones."""
    images = rng.integers(0, 256, (8, 3, 5), dtype=np.uint8)
    images[:, 0, 0] = 0
    expected = np.cov(images.reshape(8, 15).T).reshape(3, 5, 3, 5)
    expect.close(covariance_kernel(images), expected, "The kernel", atol=1e-6)
    for images in (rng.normal(3e-7, 1e-7, (2, 1, 3)), rng.normal(1000, 1, (120, 2, 2))):
        expected = np.cov(images.reshape(len(images), -1).T).reshape(images.shape[1:] * 2)
        expect.close(covariance_kernel(images), expected, "The kernel", atol=1e-8 * expected.max())


def test_eigenimages_of_any_kernel(rng):
    """Eigenimages are right for tall images, whether one is asked for or all."""
    variances = some_variances(rng, 6)
    _, patterns = stack(rng, variances, 9, 3, 2)
    for count in (6, 1):
        result = eigenimages(kernel_of(variances, patterns), count)
        expect_eigenimages(result, patterns[:count], variances[:count])
    expect_axes(expect.parts(result, "basis", "variances")[0], 3, "The eigenimages")
    variances = 1e-14 * some_variances(rng, 12)
    _, patterns = stack(rng, variances, 13, 4, 4)
    basis, found = expect.parts(eigenimages(kernel_of(variances, patterns), 12), "basis", "variances")
    expect.close(found, variances, "The variances", atol=0)
    expect_eigenimages((basis, found), patterns[:12], variances)


@pytest.mark.points(0.5)
def test_independent_pixels(rng):
    """If pixels vary independently, the eigenimages are single pixels, in order of their variance."""
    variances = some_variances(rng, 8)
    patterns = np.eye(8)[[5, 2, 7, 0, 3, 6, 1, 4]].reshape(8, 2, 4)
    expect_eigenimages(eigenimages(kernel_of(variances, patterns), 3), patterns[:3], variances[:3])


@pytest.mark.points(0.5)
def test_forward_on_bytes(rng):
    """The forward transform takes 8-bit images, and uses the mean that it is given."""
    _, patterns = stack(rng, [1.0], 2, 5, 3)
    images, mean = rng.integers(0, 256, (7, 5, 3), dtype=np.uint8), rng.uniform(50, 200, (5, 3))
    expected = (images - mean).reshape(7, 15) @ patterns[:4].reshape(4, 15).T
    expect.close(forward(images, patterns[:4], mean), expected, "The coefficients")
    mean, coefficients = rng.uniform(0, 1e-7, (5, 3)), rng.normal(0, 1e-7, (1, 2))
    found = leaving_arguments(forward, mean + mixtures(coefficients, patterns), patterns[:2], mean)
    expect.close(found, coefficients, "The coefficients", atol=1e-18)


@pytest.mark.points(0.5)
def test_inverse_of_any_coefficients(rng):
    """The inverse transform neither rounds nor clips, and leaves the mean as it was."""
    _, patterns = stack(rng, [1.0], 2, 5, 3)
    coefficients, mean = rng.integers(-400, 400, (7, 4)), rng.uniform(50, 200, (5, 3))
    with expect.unchanged(mean, "The mean"):
        images = inverse(coefficients, patterns[:4], mean)
    expect.close(images, mean + mixtures(coefficients, patterns), "The images")
    mean, coefficients = rng.uniform(0, 1e-7, (5, 3)), rng.normal(0, 1e-7, (1, 2))
    images = leaving_arguments(inverse, coefficients, patterns[:2], mean)
    expect.close(images, mean + mixtures(coefficients, patterns), "The images", atol=1e-18)


def test_uncorrelated_coefficients(rng):
    """Your kernel, eigenimages and forward transform together give uncorrelated coefficients."""
    variances = some_variances(rng, 12)
    images, _ = stack(rng, variances, 15, 4, 3)
    basis, _ = expect.parts(eigenimages(covariance_kernel(images.copy()), 4), "basis", "variances")
    basis = expect.array(basis, (4, 4, 3), "The eigenimages")
    coefficients = expect.array(forward(images, basis, images.mean(axis=0)), (15, 4), "The coefficients")
    covariance = np.cov(coefficients.T)
    expect.close(np.abs(covariance), np.diag(variances[:4]), "The coefficients' covariance matrix", atol=1e-5)


@pytest.mark.points(1.5)
def test_denoise_bytes(rng):
    """Denoising 8-bit images gives floats, from the mean and eigenimages of the examples alone."""
    # More examples than pixels leave no eigenvector to rounding, so that a mistake always gives the same values.
    smooth, _ = stack(rng, 100 * some_variances(rng, 5), 30, 4, 6)
    examples = (smooth + 128).clip(0, 255).astype(np.uint8)
    noisy = rng.integers(0, 256, (7, 4, 6), dtype=np.uint8)
    mean = examples.mean(axis=0).ravel()
    axes = np.linalg.svd(examples.reshape(30, 24) - mean, full_matrices=False)[2][:3]
    expected = (noisy.reshape(7, 24) - mean) @ axes.T @ axes + mean
    with expect.unchanged(noisy, "The noisy images"), expect.unchanged(examples, "The examples"):
        denoised = denoise(noisy, examples, 3)
    expect.close(denoised, expected.reshape(noisy.shape), "The denoised images", atol=1e-5)
    examples, patterns = stack(rng, [4, 1], 3, 3, 3)
    clean = examples.mean(axis=0) + mixtures(rng.normal(1, 3, (1, 2)), patterns)
    denoised = leaving_arguments(denoise, 1e-7 * (clean + patterns[5]), 1e-7 * examples, 2)
    expect.close(denoised, 1e-7 * clean, "The denoised images", atol=1e-15)
    # The examples vary along one line, on which the points nearest to these images lie outside 0…255.
    examples = np.array([[[0, 100]], [[50, 200]]], dtype=np.uint8)
    denoised = denoise(np.array([[[255, 255]], [[0, 0]]], dtype=np.uint8), examples, 1)
    expect.close(denoised, [[[113, 326]], [[-40, 20]]], "The denoised images")
