import pytest
from ratings_challenge import predict_ratings
from ratings_challenge_inputs import FIRST_LEVEL, SECOND_LEVEL, expect_level, prediction_of, table

from grader import figures


@pytest.mark.points(1.5)
def test_first_level(rng, note):
    """The error is at most 1: with more users than products, and with fewer."""
    for case in (table(rng, (70, 50)), table(rng, (50, 60))):
        expect_level(prediction_of(predict_ratings, case), case, FIRST_LEVEL, note)


@pytest.mark.points(2)
def test_second_level(rng, note):
    """The error is at most 0.75."""
    case = table(rng, (100, 70))
    expect_level(prediction_of(predict_ratings, case), case, SECOND_LEVEL, note)


def figure_predictions(rng):
    """The predictions against the ratings that were held out."""
    case = table(rng, (50, 50), known=0.9)
    predicted = prediction_of(predict_ratings, case)[case.missing]
    marks = figures.points(case.whole[case.missing], predicted, "predicted"), figures.line([0.5, 5], [0.5, 5], "exact")
    return [figures.chart(*marks, x_label="held-out rating", y_label="prediction")]
