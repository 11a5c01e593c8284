import pytest
from ratings_challenge import predict_ratings
from ratings_challenge_inputs import FIRST_LEVEL, SECOND_LEVEL, error_of, expect_level, prediction_of, table
from ratings_challenge_pars import predictions

from grader import expect


@pytest.mark.points(2)
def test_first_level_on_a_new_table(rng):
    """The error on a new table is at most 1."""
    case = table(rng, (90, 70))
    expect_level(prediction_of(predict_ratings, case), case, FIRST_LEVEL)


@pytest.mark.points(0.5)
def test_table_is_unchanged(rng):
    """Another table reaches the first level too, and is left as it was."""
    case = table(rng, (70, 70))
    given = case.given
    with expect.unchanged(given, "`ratings`"):
        prediction = prediction_of(lambda _: predict_ratings(given), case)
    expect_level(prediction, case, FIRST_LEVEL)


@pytest.mark.points(4)
def test_second_level_on_a_new_table(rng):
    """The error on a new table is at most 0.75."""
    case = table(rng, (80, 100))
    expect_level(prediction_of(predict_ratings, case), case, SECOND_LEVEL)


@pytest.mark.points(0)
@pytest.mark.needs("test_first_level_on_a_new_table")
def test_leaderboard(rng, metric):
    """The first level is reached, and a table with few and noisy ratings gets its predictions.

    Your error on it is your entry on the leaderboard. No points depend on it.
    """
    case = table(rng, (200, 100), known=0.15, noise=0.35, factors=(0.7, 0.4, 0.3))

    def pars():
        return {name: error_of(each, case) for name, each in predictions(case.given).items()}

    metric("error", error_of(prediction_of(predict_ratings, case), case), pars)
