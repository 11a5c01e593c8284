"""What the public and the hidden checks share."""

import numpy as np

from grader import expect

ROADS = ["pca_by_covariance", "pca_by_svd"]


def expect_variances(result, variances, road, *, any_divisor=False):
    """Check the variances in a result, and return its components.

    With `any_divisor` only their proportions count, so that one slip doesn't cost the points of every check.
    """
    components, found = expect.parts(result, "components", "variances", what=f"The result of {road}")
    if any_divisor:
        expect.same_direction(found, variances, f"The proportions of the variances from {road}", sine=1e-3)
    else:
        expect.close(found, variances, f"The variances from {road}", atol=1e-4)
    return components


def expect_pca(result, axes, variances, road, *, any_divisor=False):
    """For distinct variances, whose components are the rows of `axes`."""
    components = expect_variances(result, variances, road, any_divisor=any_divisor)
    what = f"The components from {road}"
    expect.same_directions(components, axes, what, sine=1e-3)
    expect.orthonormal(expect.array(components, np.shape(axes)), what, atol=1e-3)
