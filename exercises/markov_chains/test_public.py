import numpy as np
import pytest
from markov_chains import evolve, pagerank, steady_state

from grader import expect, figures

WEATHER = [[0.8, 0.4], [0.2, 0.6]]
BOARD = [[0.5, 0.25, 0.125], [0.25, 0.5, 0.375], [0.25, 0.25, 0.5]]
SMALL_WEB = [[0, 0, 1], [1, 0, 0], [1, 1, 0]]
WEB_WITH_DEAD_END = [[0, 0, 1, 0], [1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0]]


def test_weather_forecast():
    """The weather example, after four days and after one."""
    # Not three: squaring P at each further step would then look like one step too many.
    for steps, expected in [(4, [0.6496, 0.3504]), (1, [0.4, 0.6])]:
        expect.close(evolve(np.array(WEATHER), np.array([0.0, 1.0]), steps), expected, "The state", atol=1e-4)


def test_known_steady_states():
    """The steady states of a chain with three places, and of the weather."""
    for P, expected in [(BOARD, [5 / 18, 7 / 18, 6 / 18]), (WEATHER, [2 / 3, 1 / 3])]:
        expect.close(steady_state(np.array(P)), expected, "The steady state", atol=1e-4)


@pytest.mark.points(0.5)
def test_small_web():
    """The ranks of three pages, for two values of the damping."""
    for damping, expected in [(0.85, [0.387790, 0.214811, 0.397400]), (0.5, [14 / 39, 10 / 39, 15 / 39])]:
        expect.close(pagerank(np.array(SMALL_WEB, dtype=float), damping), expected, "The ranks", atol=1e-4)


@pytest.mark.points(0.5)
def test_dead_end():
    """The ranks of four pages, of which the last has no links."""
    for damping, expected in [
        (0.85, [0.230898, 0.165889, 0.306894, 0.296319]),
        (0.5, [0.233216, 0.19788, 0.29682, 0.272085]),
    ]:
        expect.close(pagerank(np.array(WEB_WITH_DEAD_END, dtype=float), damping), expected, "The ranks", atol=1e-4)


def figure_forgetting_the_start():
    """The chance of sun forgets today's weather."""
    days = range(9)
    curves = []
    for label, start in [("rain today", [0.0, 1.0]), ("sun today", [1.0, 0.0])]:
        sun = [expect.array(evolve(np.array(WEATHER), np.array(start), day), (2,))[0] for day in days]
        curves.append(figures.line(days, sun, label=label))
    limit = expect.array(steady_state(np.array(WEATHER)), (2,))[0]
    steady = figures.line([days[0], days[-1]], [limit, limit], label="steady state")
    return [figures.chart(*curves, steady, x_label="days from today", y_label="chance of sun")]
