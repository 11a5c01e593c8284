"""Large symmetric matrices that exist only as products, and the counter between them and the student."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grader import expect

BUDGET = 240  # products for each eigenpair
ACCURATE, CLOSE = 1e-4, 0.1  # relative errors of an eigenvalue


@dataclass
class Matrix:
    times: Callable  # multiplies each row of its argument by the matrix
    values: np.ndarray  # the wanted eigenvalues
    vectors: np.ndarray  # and their eigenvectors, as rows


def hartley(rows):
    """The Hartley transform: orthogonal, its own inverse, and as quick as the FFT."""
    waves = np.fft.fft(rows, norm="ortho")
    return waves.real - waves.imag


def large_matrix(rng, n, signs, moduli=None):
    """A matrix whose leading eigenvalues have these signs. The rest fill the interval that the statement allows."""
    k = len(signs)
    if moduli is None:
        moduli = rng.uniform(8, 60) * np.cumprod([1, *rng.uniform(0.55, 0.6, k - 1)])
    spectrum = np.concatenate([moduli * signs, moduli[-1] * rng.uniform(-0.6, 0.6, n - k)])
    # Two rounds of mixing, so that an eigenvector is dense and has no pattern that could be guessed.
    inner, outer = rng.choice([-1.0, 1.0], (2, n))
    places = rng.permutation(n)
    diagonal = np.empty(n)
    diagonal[places] = spectrum

    def from_eigenbasis(rows):
        return hartley(hartley(rows) * inner) * outer

    def times(rows):
        return from_eigenbasis(hartley(hartley(rows * outer) * inner) * diagonal)

    return Matrix(times, spectrum[:k], from_eigenbasis(1.0 * (places[:k, None] == np.arange(n))))


def mirrored(matrix, small):
    """A matrix of twice the size that acts as `matrix` on vectors (v, −v), and multiplies vectors (v, v) by `small`.

    Equal halves stay exactly equal, so not even rounding turns a vector of ones towards the leading eigenvector.
    """

    def times(rows):
        first, second = np.hsplit(rows, 2)
        even, odd = small * (first + second) / 2, matrix.times((first - second) / 2)
        return np.hstack([even + odd, even - odd])

    return Matrix(times, matrix.values, np.hstack([matrix.vectors, -matrix.vectors]) / np.sqrt(2))


class Refused(RuntimeError):
    """`matvec` was asked for something against the rules."""


def run(top_eigenpairs, matrix):
    """Check the student's eigenpairs of the matrix, and return how many products they took."""
    k, n = matrix.vectors.shape
    used, refusal = 0, ""

    def matvec(x):
        nonlocal used, refusal
        refusal = refusal or _fault(x, n)
        if not refusal:
            columns = np.asarray(x).real.astype(float)
            used += columns.size // n
            refusal = f"You asked for more than the budget of {BUDGET}·k products." if used > BUDGET * k else ""
        if refusal:
            raise Refused(refusal)
        return matrix.times(columns.reshape(n, -1).T).T.reshape(columns.shape)

    try:
        result = top_eigenpairs(matvec, n, k)
    finally:
        # A refusal decides the check, whether the student's code caught it or not.
        expect.that(not refusal, refusal, observed=refusal)
    values, vectors = expect.parts(result, "values", "vectors")
    _recognise_slips(expect.array(values, (k,), "The eigenvalues"), vectors, matrix)
    expect.close(values, matrix.values, "The eigenvalues", rtol=ACCURATE)
    expect.same_directions(vectors, matrix.vectors, "The eigenvectors", sine=1e-2)
    lengths = np.linalg.norm(expect.array(vectors, (k, n)), axis=1)
    expect.close(lengths, np.ones(k), "The eigenvectors' lengths", rtol=1e-4)
    return used


def _recognise_slips(values, vectors, matrix):
    """Fail on the slips whose numbers depend on the random start, with the kind of slip as the evidence."""
    if ACCURATE < np.abs(values / matrix.values - 1).max() < CLOSE:
        rows = expect.array(vectors, matrix.vectors.shape, "The eigenvectors")
        along, lengths = np.abs((rows * matrix.vectors).sum(axis=1)), np.linalg.norm(rows, axis=1)
        on_the_way = (along > 0.5 * lengths).all() and (along < (1 - 1e-6) * lengths).any()
        nearly = "The eigenvalues are close, but their relative error is above 1e-4."
        expect.that(False, nearly, observed="unfinished" if on_the_way else "inexact")
    positive = matrix.values[matrix.values > 0]
    if len(positive) < len(values):
        moduli = np.abs(matrix.values)
        unsigned = np.allclose(values, moduli, rtol=0.01)
        expect.that(not unsigned, "The eigenvalues have the right moduli, but not the right signs.", observed="moduli")
        # After the wanted positive ones come the largest of the rest, at about 0.6 of the least wanted modulus.
        first, rest = np.split(values, [len(positive)])
        uppermost = np.allclose(first, positive, rtol=0.01) and np.allclose(rest / moduli[-1], 0.55, atol=0.06)
        expect.that(not uppermost, "A negative eigenvalue of large modulus is missing.", observed="uppermost")


def _fault(x, n):
    """Why `matvec` can't take x, or an empty text."""
    try:
        x = np.asarray(x)
    except (TypeError, ValueError):
        return "`matvec` takes an array of numbers."
    if x.dtype.kind not in "biufc":
        return "`matvec` takes an array of numbers."
    if x.ndim not in (1, 2) or len(x) != n or not x.size:
        return "`matvec` takes an array of shape (n,) or (n, m): the vectors are its columns."
    if not np.isfinite(x).all():
        return "You gave `matvec` NaN or infinity. Was a vector of length zero normalised, or one never normalised?"
    # A complex vector would carry two real ones for the price of one.
    return "`matvec` takes real vectors only." if x.imag.any() else ""
