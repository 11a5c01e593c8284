"""Eigenvalues by hand, part 2. The statement is in statements.html."""

import numpy as np


def verify(A, values, vectors):
    """Return True if these are all the eigenvalues of A, and row i of `vectors` is an eigenvector for values[i]."""
    raise NotImplementedError
