"""Matrices of low rank with their noisy copies, and the error of an estimate. Handouts carry this file."""

from dataclasses import dataclass

import numpy as np

from grader import expect

# Where a fifth of the energy is noise, the 90% rule leaves 0.7 of it, and the best multiple of the noisy matrix 0.9.
FIRST_LEVEL, SECOND_LEVEL = 0.85, 0.75


@dataclass
class Recording:
    clean: np.ndarray
    noisy: np.ndarray
    sigma: float


def recording(rng, shape, strengths, sigma):
    """A matrix with smooth rows, whose singular values are about `strengths` times the length of a column of noise."""
    # Each from a stream of its own, so that what is seen of the noise says nothing of the rest.
    of_layers, of_noise = rng.spawn(2)
    (m, n), rank = shape, len(strengths)
    left = np.linalg.qr(of_layers.normal(size=(m, rank)))[0]
    right = np.linalg.qr(of_layers.normal(size=(rank, n)).cumsum(axis=1).T)[0]
    values = sigma * np.sqrt(max(shape)) * of_layers.uniform(0.96, 1.04, rank) * strengths
    clean = left * values @ right.T
    return Recording(clean, clean + of_noise.normal(0, sigma, shape), sigma)


def estimate_of(denoise, case):
    """Call the student's function on a copy, and require a finite matrix of the right shape."""
    result = expect.array(denoise(case.noisy.copy(), case.sigma), None, "The estimate")
    is_transposed = result.shape != case.clean.shape and result.shape[::-1] == case.clean.shape
    expect.that(not is_transposed, "The estimate has its rows and columns swapped.", observed="transposed")
    return expect.array(result, case.clean.shape, "The estimate")


@np.errstate(over="ignore")
def error_of(estimate, case):
    """The estimate's distance from the clean matrix, as a share of the noisy copy's."""
    return float(np.linalg.norm(estimate - case.clean) / np.linalg.norm(case.noisy - case.clean))


def expect_level(estimate, case, level, note=None):
    """Require an error of at most `level`. A public check gives its `note`, by which the student learns the error."""
    error = error_of(estimate, case)
    if note:
        m, n = case.clean.shape
        note(f"On the {m} × {n} matrix your error is {error:.3g}, where the level is {level}.")
    if error > level:
        expect.that(False, f"The error is above {level}.", observed=_kind_of_slip(estimate, case) or estimate[0, :8])


@np.errstate(all="ignore")
def _kind_of_slip(estimate, case):
    """Name the slips that look alike whichever way the layers were chosen."""
    size, noise = np.linalg.norm(estimate), np.linalg.norm(case.noisy - case.clean)
    if np.linalg.norm(estimate - case.noisy) < 0.1 * noise:
        return "all kept"
    if not size:
        return "none kept"
    if np.allclose(estimate @ estimate.T @ estimate, estimate, atol=1e-5):
        return "layers of size 1"
    return "noise kept" if error_of(case.noisy - estimate, case) < SECOND_LEVEL and size < 1.1 * noise else ""
