import pytest
from matvec_challenge import top_eigenpairs
from matvec_challenge_inputs import large_matrix, mirrored, run


def test_leading_pair(rng):
    """The leading eigenpair is found, whether its eigenvalue is positive or negative."""
    for sign in (1, -1):
        run(top_eigenpairs, large_matrix(rng, 1024, [sign]))


def test_any_direction(rng):
    """The leading eigenpair is found even if the vector of ones is another eigenvector."""
    run(top_eigenpairs, mirrored(large_matrix(rng, 512, [1]), small=2))


@pytest.mark.points(2)
def test_several_pairs(rng, note):
    """Three eigenpairs come in order of modulus, within the budget."""
    used = run(top_eigenpairs, large_matrix(rng, 1080, [1, -1, 1]))
    note(f"Three eigenpairs took you {used} products. Deflation's par for them is 153, and Lanczos takes about 13.")
