"""The two open-ended challenges keep what their statements promise, and metrics rank as they are shown."""

import json
import math
import runpy
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from harness import REPOSITORY, course_of, eigengrade, write

from grader.analysis.ranking import boards_of, ranked, why_unranked
from grader.course.loading import load_course
from grader.output.export.gradescope import gradescope_results
from grader.record import Challenge, Check, ExerciseResult, Lateness, Metric, Record, figure_text
from grader.workspace.public import public_paths


def module(exercise, part):
    return SimpleNamespace(**runpy.run_path(REPOSITORY / "exercises" / exercise / f"{exercise}_{part}.py"))


denoising, denoising_pars = module("denoise_challenge", "inputs"), module("denoise_challenge", "pars")
rating, rating_pars = module("ratings_challenge", "inputs"), module("ratings_challenge", "pars")


@pytest.mark.parametrize("name", ["denoise_challenge", "ratings_challenge"])
def test_a_handout_carries_the_inputs_and_not_the_pars(name):
    course = load_course(REPOSITORY)
    carried = {path.name for path in public_paths(course, course.exercises[name])}
    assert f"{name}_inputs.py" in carried and f"{name}_pars.py" not in carried


def test_the_small_examples():
    noisy = np.eye(16, 9) * [25, 6, 5, 5, 4, 3, 3, 2, 1]
    kept = [np.diag(each)[:4].tolist() for each in denoising_pars.estimates(noisy, 1).values()]
    assert np.allclose(kept, [[25, 6, 5, 0], [25, 0, 0, 0], [24, 0, 0, 0]]) and (noisy**2).sum() == 750
    means = rating_pars.predictions(np.array([[1, 2, 1.5], [2, 4, np.nan]]))["Means"]
    assert means[1, 2] == pytest.approx(2.4)


def test_the_means_reach_only_the_first_level_and_the_other_pars_both():
    table = rating.table(np.random.default_rng(0), (80, 100))
    first, *others = (rating.error_of(each, table) for each in rating_pars.predictions(table.given).values())
    assert max(others) < rating.SECOND_LEVEL < first < rating.FIRST_LEVEL


def test_denoising_earns_by_how_well_it_chooses_the_layers(tmp_path):
    sizes = {  # of the layers, and the marks that they earn
        "scaled": ("s * (1 - sigma**2 * noisy.size / (s @ s))", 0),
        "energy": ("s * (np.cumsum(s**2) - s**2 < 0.9 * s @ s)", 4),
        "five": ("s * (s >= s[4])", 6),
        "eight": ("s * (s >= s[7])", 6),
        "threshold": ("s * (s > sigma * np.sqrt(noisy.shape).sum())", 10),
    }
    code = """
        import numpy as np
        def denoise(noisy, sigma):
            U, s, Vt = np.linalg.svd(noisy, full_matrices=False)
            return U * ({}) @ Vt
        """
    write(tmp_path, {f"class/{name}/denoise_challenge.py": code.format(kept) for name, (kept, _) in sizes.items()})
    eigengrade(
        "grade", "class", "--course", REPOSITORY, "--exercise", "denoise_challenge", "--out", "out", cwd=tmp_path
    )
    for name, (_, marks) in sizes.items():
        assert json.loads((tmp_path / "out" / "results" / f"{name}.json").read_text())["score"] == marks, name


def test_every_user_and_product_has_five_ratings():
    known = ~rating.table(np.random.default_rng(0), (200, 100), known=0.01).missing
    assert min(known.sum(axis=0).min(), known.sum(axis=1).min()) == 5


def test_the_last_hints_pass_the_last_pars():
    rng = np.random.default_rng(1)
    matrix = denoising.recording(rng, (80, 80), np.geomspace(6, 1, 8), 1.0)
    par = denoising_pars.estimates(matrix.noisy, 1.0)["Shrinking"]
    padded = np.pad(par, [(0, 0), (1, 1)], mode="edge")
    smoothed = (padded[:, :-2] + 4 * par + padded[:, 2:]) / 6
    assert denoising.error_of(smoothed, matrix) < denoising.error_of(par, matrix)

    def fit(rest, known, others):
        """Three factors and a number of its own for each row. The others' numbers are their last column."""
        design = np.column_stack([others[:, :3], np.ones(len(others))])
        grams = (known[:, None, :] * design.T) @ design + 2 * np.eye(4)
        return np.linalg.solve(grams, (np.where(known, rest - others[:, 3], 0) @ design)[..., None])[..., 0]

    table = rating.table(rng, (200, 100), 0.15, 0.35, (0.7, 0.4, 0.3))
    mean, products = np.nanmean(table.given), rng.normal(size=(100, 4))
    for _ in range(10):
        users = fit(table.given - mean, ~table.missing, products)
        products = fit(table.given.T - mean, ~table.missing.T, users)
    joint = mean + users[:, 3:] + products[:, 3] + users[:, :3] @ products[:, :3].T
    par = rating_pars.predictions(table.given)["Alternating least squares"]
    assert rating.error_of(joint, table) < rating.error_of(par, table)


def test_validate_refuses_pars_that_change_their_order(tmp_path):
    hidden = """
        import work
        def test_it(rng, metric):
            metric("error", work.answer(), {"Steady": 0.5, "Lucky": rng.random()})
        """
    printed = eigengrade("validate", "--seeds", 6, "--jobs", 1, cwd=course_of(tmp_path, hidden), code=1).stdout
    assert 0 < printed.count("the pars change their order, from") < 5


@pytest.mark.parametrize(("higher_is_better", "expected"), [(False, "1c Ppar 2a 2b"), (True, "1a 1b Ppar 3c")])
def test_ranks_follow_the_shown_figures_in_either_direction(higher_is_better, expected):
    figures = {"b": 0.12349, "a": 0.12251, "c": -1, "nan": math.nan, "low": -math.inf, "huge": 1.797e308}
    challenge = Challenge("m", "test_it", {"par": 0.1, "none": math.inf}, higher_is_better)
    assert " ".join(f"{each.rank or 'P'}{each.name}" for each in ranked(figures.items(), challenge)) == expected


def test_figures_have_three_digits():
    written = " ".join(map(figure_text, [0.23, 40, 1243, -0.0, 99.96, 1.234e-7, 3e15]))
    assert written == "0.230 40 1,240 0 100 1.23e-07 3.00e+15"


def student(name, value, *, held="", penalty=0):
    metric = None if value is None else Metric("accuracy", value, higher_is_better=True)
    checks, challenge = (
        [Check("test_it", "It is near.", True, "passed", 1, 1)],
        Challenge("accuracy", "test_it", {}, True),
    )
    result = ExerciseResult("work", 1, 1, checks=checks, metric=metric, challenge=challenge, held=held)
    late = Lateness("Late.", penalty)
    return Record(id=name, name=name, score=1, max_score=1, exercises=[result], pseudonym=name, lateness=late)


def test_a_batch_ranks_no_held_or_penalised_work_and_says_why():
    left_out = [student("c", 0.9, held="Whose?"), student("d", 0.9, penalty=0.1), student("e", None)]
    [board] = boards_of([student("a", 0.5), student("b", 0.7), *left_out], "seed")
    assert [each.name for each in board.entries] == ["b", "a"]
    for record, words in zip(left_out, ["held", "late", "“It is near.”"], strict=True):
        assert words in why_unranked(record.exercises[0], record)


def test_gradescope_gets_the_direction_and_three_digits():
    [entry] = json.loads(gradescope_results(student("a", 0.98765), "visible"))["leaderboard"]
    assert (entry["value"], entry["order"]) == (0.988, "desc")


def test_in_a_record_of_the_first_release_lower_is_better():
    def stored(name, value):
        result = {"id": "work", "score": 1, "max_score": 1, "metric": {"name": "calls", "value": value, "pars": {}}}
        return msgspec.convert({"id": name, "name": name, "score": 1, "max_score": 1, "exercises": [result]}, Record)

    [board] = boards_of([stored("a", 90), stored("b", 50)], "seed")
    assert [(each.rank, each.value) for each in board.entries] == [(1, 50), (2, 90)]
