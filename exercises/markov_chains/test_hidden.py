import numpy as np
import pytest
from markov_chains import evolve, pagerank, steady_state

from grader import expect

TOLERANCE = 1e-4


def columns_of_probabilities(rng, n):
    """Multiples of 1/256, so that each column sums to exactly 1. None is below 0.3/n, so the chain mixes quickly."""
    least = 77 // n + 1
    return (least + np.array([rng.multinomial(256 - least * n, odds) for odds in rng.dirichlet(np.ones(n), n)]).T) / 256


def swinging_chain(rng):
    """Four places in two pairs. Every step leads to the other pair."""
    P = np.zeros((4, 4))
    P[:2, 2:], P[2:, :2] = columns_of_probabilities(rng, 2), columns_of_probabilities(rng, 2)
    order = [0, *(1 + rng.permutation(3))]
    return P[order][:, order]


def draw_until(draw, wanted):
    """Some slips show only on chains that the solver happens to treat in a certain way."""
    for _ in range(500):
        if wanted(P := draw()):
            break
    return P


def one_comes_first(P):
    """Taking the first eigenvector is a slip with a check of its own."""
    return np.linalg.eigvals(P)[0].real > 0.99


def one_is_inexact(P):
    return one_comes_first(P) and 1 not in np.linalg.eigvals(P)


def minus_one_looks_largest(P):
    return one_comes_first(P) and max(np.linalg.eigvals(P), key=abs).real < 0


def rounding_never_settles(P):
    if not one_comes_first(P):
        return False
    state = np.full(len(P), 1 / len(P))
    for _ in range(100):
        state = P @ state
    return (P @ state != state).any()


def limit(P):
    return np.linalg.matrix_power(P, 256).mean(axis=1)


def web(rng, pages, dead_ends=0):
    """Page 0 has one link and page 1 has all, so the ranks are never even. The last pages may have no links."""
    links = (rng.random((pages, pages)) < 0.3).astype(int)
    links[:, 0], links[:, 1] = 0, 1
    np.fill_diagonal(links, 0)
    links[np.arange(1, pages + 1) % pages, np.arange(pages)] = 1
    links[:, pages - dead_ends :] = 0
    return links


def ranks(links, damping):
    following = links + ~links.any(axis=0)
    return limit(damping * following / following.sum(axis=0) + (1 - damping) / len(links))


def slow_chain(rng, n):
    """It mostly stays where it is, so one step more or fewer shows."""
    return 0.75 * np.eye(n) + 0.25 * columns_of_probabilities(rng, n)


def one_way_chain(rng):
    """Every place leads only to the one before, and place 0 is never left. It has no basis of eigenvectors."""
    moves = rng.integers(13, 16) / 16
    P = (1 - moves) * np.eye(4) + moves * np.eye(4, k=1)
    P[0, 0] = 1
    return P


def test_evolve(rng):
    """States of larger chains, after several steps and after none.

    P needn't be diagonalisable. The arguments are left unchanged.
    """
    for P, steps in [
        (slow_chain(rng, 5), 4),
        (slow_chain(rng, 3), 9),
        (slow_chain(rng, 4), 0),
        (one_way_chain(rng), 3),
    ]:
        state = rng.dirichlet(np.ones(len(P)))
        expected = np.linalg.matrix_power(P, steps) @ state
        with expect.unchanged(P, "P"), expect.unchanged(state, "The starting state"):
            result = evolve(P, state, steps)
        expect.close(result, expected, "The state", atol=TOLERANCE)
    # It moves too little for a test of convergence to notice, and far in the end.
    P, state = np.eye(3) + 5e-6 * (np.eye(3)[[2, 0, 1]] - np.eye(3)), np.array([0.7, 0.0, 0.3])
    expect.close(evolve(P, state, 400), np.linalg.matrix_power(P, 400) @ state, "The state", atol=TOLERANCE)


@pytest.mark.points(0.5)
def test_evolve_integers(rng):
    """The starting state and P may be arrays of integers."""
    for n in (4, 3):
        P, state = slow_chain(rng, n), rng.permutation([1] + [0] * (n - 1))
        expected = np.linalg.matrix_power(P, 5) @ state
        expect.close(evolve(P, state, 5), expected, "The state", atol=TOLERANCE)
    cycle, state = np.eye(3, dtype=int)[[2, 0, 1]], np.array([0.5, 0.125, 0.375])
    expect.close(evolve(cycle, state, 122), [0.125, 0.375, 0.5], "The state", atol=TOLERANCE)


def test_steady_state(rng):
    """Steady states of larger chains.

    Some places may be left for good. P is left unchanged.
    """
    for n in (5, 8):
        P = draw_until(lambda n=n: columns_of_probabilities(rng, n), one_is_inexact)
        expected = limit(P)
        with expect.unchanged(P, "P"):
            result = steady_state(P)
        expect.close(result, expected, "The steady state", atol=TOLERANCE)
    expect.close(steady_state(one_way_chain(rng)), [1, 0, 0, 0], "The steady state", atol=TOLERANCE)
    expect.close(
        steady_state(np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])), [0, 1, 0], "The steady state", atol=TOLERANCE
    )


def test_slow_chains(rng):
    """Steady states of chains that seldom move.

    They take dozens of steps to settle, and a solver may list the eigenvalue 1 anywhere.
    """
    for moves in (28, 32):
        back = rng.integers(2, 9)
        P = np.array([[128 - moves + back, back], [moves - back, 128 - back]]) / 128
        expect.close(steady_state(P), [back / moves, 1 - back / moves], "The steady state", atol=TOLERANCE)
    # The other eigenvalue is 0.9, so this takes nearly all of the 100 steps that the statement promises.
    P = np.array([[0.90005, 0.00005], [0.09995, 0.99995]])
    expect.close(steady_state(P), [0.0005, 0.9995], "The steady state", atol=TOLERANCE)
    P = 0.999 * np.eye(3) + 0.001 * np.eye(3)[[2, 0, 1]]  # all its eigenvalues are close to 1
    expect.close(steady_state(P), np.full(3, 1 / 3), "The steady state", atol=TOLERANCE)


def test_swinging_chains(rng):
    """Steady states of chains that swing between two halves, or go round in a circle.

    Such a chain has other eigenvalues of modulus 1, such as −1.
    """
    for wanted in (minus_one_looks_largest, rounding_never_settles):
        P = draw_until(lambda: swinging_chain(rng), wanted)
        expected = limit(P)
        result = expect.array(steady_state(P.copy()), (4,), "The steady state")
        swings = result.min() >= 0 and np.allclose(P @ P @ result, result) and abs(P @ result - result).max() > 1e-3
        # Where it swings depends on the start, so a known mistake is recognised without that.
        expect.that(not swings, "The result must stay the same after one step, not just after two.", observed="swings")
        expect.close(result, expected, "The steady state", atol=TOLERANCE)
    expect.close(steady_state(np.eye(3)[[2, 0, 1]]), np.full(3, 1 / 3), "The steady state", atol=TOLERANCE)


def test_pagerank(rng):
    """Ranks in larger webs, with various values of the damping."""
    for pages, damping in [(7, 0.7), (12, 0.85)]:
        links = web(rng, pages).astype(float)
        links[0, 0] = pages > 10  # in the larger web, a page links to itself
        expected = ranks(links, damping)
        expect.close(pagerank(links, damping), expected, "The ranks", atol=TOLERANCE)
    # Two pages pass the surfer back and forth, which settles slowest. One page links to itself alone.
    links = np.zeros((30, 30))
    links[0, 1:-1] = links[1, 0] = links[-1, -1] = 1
    expect.close(pagerank(links.copy(), 0.85), ranks(links, 0.85), "The ranks", atol=TOLERANCE)


def test_pages_without_links(rng):
    """A page without links leads to every page, itself included.

    The matrix of links is left unchanged.
    """
    for pages, dead_ends in [(6, 2), (9, 3)]:
        links = web(rng, pages, dead_ends).astype(float)
        expected = ranks(links, 0.85)
        with expect.unchanged(links, "The matrix of links"):
            result = pagerank(links, 0.85)
        expect.close(result, expected, "The ranks", atol=TOLERANCE)
    expect.close(pagerank(np.zeros((2, 2)), 0.5), [0.5, 0.5], "The ranks", atol=TOLERANCE)


@pytest.mark.points(0.5)
def test_integer_links(rng):
    """The matrix of links may hold integers."""
    for pages in (5, 6):
        links = web(rng, pages)
        expected = ranks(links, 0.85)
        expect.close(pagerank(links, 0.85), expected, "The ranks", atol=TOLERANCE)
    links = web(rng, 5, dead_ends=2)
    expect.close(pagerank(links.copy(), 0.6), ranks(links, 0.6), "The ranks", atol=TOLERANCE)
