"""Compress a grey image by keeping the first k layers of its SVD."""

import numpy as np


def low_rank(image, k):
    """Return the sum of the first k layers, as floats."""
    raise NotImplementedError


def error(image, k):
    """Return the Frobenius norm of the image minus its first k layers."""
    raise NotImplementedError


def energy(image, k):
    """Return the share of the sum of squared singular values that the first k hold."""
    raise NotImplementedError


def storage(shape, k):
    """Return how many numbers k layers take, as a share of the pixels of an image of this shape."""
    raise NotImplementedError
