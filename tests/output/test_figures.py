"""Whatever a student returns is drawn, or refused as a mismatch."""

import io
import re

import numpy as np
import pytest
from PIL import Image

from grader import figures
from grader.judge.checks.mismatch import Mismatch
from grader.output.html import charts


def coordinates(mark):
    return np.array(re.findall(r"-?[\d.]+", mark.path), dtype=float).reshape(-1, 2)


def test_an_image_runs_from_black_to_white():
    png = figures.image([[0, 1, 2], [3, 4, 5]]).png
    assert np.array(Image.open(io.BytesIO(png))).tolist() == [[0, 51, 102], [153, 204, 255]]


def test_large_results_are_thinned():
    assert Image.open(io.BytesIO(figures.image(np.ones((1000, 500))).png)).size == (63, 125)
    thinned = figures.line(np.arange(10**5), np.arange(10**5)[:, None])
    assert (len(thinned.x), thinned.x[0], thinned.y[-1]) == (400, 0, 99_999)


@pytest.mark.parametrize("values", [None, "ab", [1, np.nan], [1, 2, 3], np.eye(2), [1j, 2]])
def test_what_is_not_a_series_is_a_mismatch(values):
    with pytest.raises(Mismatch):
        figures.points([1, 2], values)


@pytest.mark.parametrize("kind", [figures.line, figures.points, figures.bars, figures.arrows])
@pytest.mark.parametrize("equal_axes", [False, True])
def test_extreme_values_stay_on_the_canvas(kind, equal_axes):
    extremes = [[0, 0], [7, 7], [-1e308, 1e308], [0, 5e-324], [1e-200, 2e-200], [1, 1 + 1e-15], [1e15, 1e15 + 1]]
    for x, y in [([], []), ([3], [4]), *((x, y) for x in extremes for y in extremes)]:
        drawing = charts.draw(figures.chart(kind(x, y), equal_axes=equal_axes))
        assert all(abs(float(number)) <= 340 for number in re.findall(r"-?\d*\.?\d+|nan|inf", drawing.marks[0].path))
        assert 1 <= len(drawing.x_ticks) <= 8
        assert 1 <= len(drawing.y_ticks) <= 8


def test_equal_axes_keep_a_square_square():
    [mark] = charts.draw(figures.chart(figures.line([0, 1, 1], [0, 0, 1]), equal_axes=True)).marks
    corner, right, top = coordinates(mark)
    assert right[0] - corner[0] == pytest.approx(right[1] - top[1], abs=0.2)


def test_a_result_is_drawn_on_the_expected_axes_if_it_fits():
    expected, half, far = (figures.chart(figures.line([0, 1], [0, top])) for top in (10, 5, 5000))
    assert charts.draw(half, expected).y_ticks == charts.draw(expected).y_ticks != charts.draw(half).y_ticks
    assert charts.draw(far, expected).y_ticks == charts.draw(far).y_ticks


def test_series_differ_in_more_than_colour():
    for kind, count in [(figures.line, 4), (figures.points, 12)]:
        marks = charts.draw(figures.chart(*[kind([0, 1], [0, 1])] * count)).marks
        assert len({(mark.dash, mark.path) for mark in marks}) == count
