"""Most variance is least error, part 2. The statement is in statements.html."""

import numpy as np


def projected_variance(X, direction):
    """Return the sample variance of the rows of X along a direction of any length."""
    raise NotImplementedError


def reconstruction_error(X, direction):
    """Return the squared distances of the rows from the line through their mean, summed and divided by n - 1."""
    raise NotImplementedError


def best_line(X):
    """Return (mean, u): a point and the unit direction of the line with the least reconstruction error."""
    raise NotImplementedError
