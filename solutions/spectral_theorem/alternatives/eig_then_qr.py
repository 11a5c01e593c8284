"""SciPy's general solver, with its complex eigenvalues, and then QR to straighten the ties."""

import numpy as np
from scipy import linalg


def spectral_decomposition(A):
    values, vectors = linalg.eig(A)
    order = np.argsort(-values.real)
    # A tie may come as a conjugate pair. These two real combinations span the same plane.
    Q, _ = linalg.qr((vectors.real + vectors.imag)[:, order])
    return Q, np.diag(values[order])
