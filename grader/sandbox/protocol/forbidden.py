"""The names under which an exercise can forbid calls. `guest/forbidden.py` catches the calls."""

from collections.abc import Iterable


def _under(module: str, names: str) -> list[str]:
    return [f"{module}.{name}" for name in names.split()]


GROUPS = {
    "eigensolvers": [
        *_under("numpy.linalg", "eig eigh eigvals eigvalsh"),
        *_under("scipy.linalg", "eig eigh eigvals eigvalsh eig_banded eigvals_banded eigh_tridiagonal"),
        *_under("scipy.linalg", "eigvalsh_tridiagonal schur qz ordqz"),
        *_under("scipy.linalg.lapack", "dsyev dsyevd dsyevr dsyevx dgeev dgees"),
        *_under("scipy.sparse.linalg", "eigs eigsh lobpcg"),
    ],
    "svd": [
        *_under("numpy.linalg", "svd svdvals"),
        *_under("scipy.linalg", "svd svdvals"),
        *_under("scipy.linalg.lapack", "dgesvd dgesdd"),
        "scipy.sparse.linalg.svds",
    ],
}
# The SVD of a covariance matrix is one more way to diagonalise it. The SVD of the data is another method.
UNLESS_SYMMETRIC = " on a matrix that is not symmetric"
GROUPS["svd_unless_symmetric"] = [name + UNLESS_SYMMETRIC for name in GROUPS["svd"]]


def expand_forbidden(names: Iterable[str]) -> list[str]:
    """These names, with each group replaced by its members."""
    return [each for name in names for each in GROUPS.get(name, [name])]
