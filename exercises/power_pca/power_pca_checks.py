"""What the public and the hidden checks share.

Results are compared one component at a time, because the first wrong one says most about the cause.
"""

import numpy as np

from grader import expect

SINE = 1e-2
RELATIVE_ERROR = 1e-4
# Wide gaps, so that stopping early costs only the check that is about stopping early.
SPECTRUM = [40, 12, 3.6, 1.05, 0.3]
FAR = 20  # an offset at which the mean, if it is left in, outweighs every variance


def expect_eigenpair(result, value, vector):
    found_value, found_vector = expect.parts(result, "value", "vector")
    expect.number(found_value, "The eigenvalue")
    expect.same_direction(found_vector, vector, "The eigenvector", sine=SINE)
    expect.close(found_value, value, "The eigenvalue", rtol=RELATIVE_ERROR)


def expect_components(result, axes):
    components = expect.array(expect.parts(result, "components", "variances")[0], axes.shape, "The components")
    for index, axis in enumerate(axes):
        expect.same_direction(components[index], axis, f"Component {index + 1}", sine=SINE)


def expect_variances(result, spectrum):
    variances = expect.array(expect.parts(result, "components", "variances")[1], (len(spectrum),), "The variances")
    for index, variance in enumerate(spectrum):
        expect.close(variances[index], variance, f"Variance {index + 1}", rtol=RELATIVE_ERROR)


def expect_comparison(result, error, sine):
    found_error, found_sine = expect.parts(result, "error", "sine")
    expect.close(found_error, error, "The error", atol=1e-6)
    expect.close(found_sine, sine, "The sine", atol=1e-6)


def tilted(axes, sines):
    """The first axes, each turned towards the last one by an angle with this sine."""
    sines = np.array(sines)[:, None]
    return np.sqrt(1 - sines**2) * axes[: len(sines)] + sines * axes[-1]
