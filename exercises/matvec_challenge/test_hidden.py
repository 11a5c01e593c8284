import numpy as np
import pytest
from matvec_challenge import top_eigenpairs
from matvec_challenge_inputs import large_matrix, mirrored, run

PARS = {"Deflation": 459, "Lanczos": 40}


@pytest.mark.points(1.5)
def test_leading_pair_of_any_matrix(rng):
    """One eigenpair of a new matrix is accurate, whatever its sign and direction."""
    run(top_eigenpairs, mirrored(large_matrix(rng, 960, [-1]), small=rng.uniform(1, 4)))
    run(top_eigenpairs, large_matrix(rng, 1125, [1], moduli=np.array([1.00049])))


@pytest.mark.points(1.5)
def test_two_positive_pairs(rng):
    """Two eigenpairs with positive eigenvalues are accurate, whether these are close or far apart."""
    run(top_eigenpairs, large_matrix(rng, 1000, [1, 1]))
    run(top_eigenpairs, large_matrix(rng, 2000, [1, 1], moduli=np.array([100, 1.0])))


@pytest.mark.points(3)
def test_leaderboard(rng, metric):
    """Two, three and four eigenpairs of mixed signs are accurate, within the budget.

    The products that these three matrices take are your entry on the leaderboard.
    """
    matrices = [(1200, [-1, -1]), (1152, [-1, 1, 1]), (1024, [1, -1, -1, 1])]
    used = sum(run(top_eigenpairs, large_matrix(rng, n, signs)) for n, signs in matrices)
    metric("products", used, pars=PARS)
