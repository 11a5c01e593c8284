"""Eigenpairs of a large symmetric matrix that is known only through its products with vectors."""

import numpy as np


def top_eigenpairs(matvec, n, k):
    """Return (values, vectors): the k eigenvalues of largest modulus, and their unit eigenvectors as rows.

    `matvec(x)` multiplies the n × n matrix by x. Each column of x counts as one product.
    """
    raise NotImplementedError
