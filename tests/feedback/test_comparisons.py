"""Whatever a comparison says of wrong values is true of the values that it shows."""

import importlib.util
import re
from fractions import Fraction

import numpy as np
import pytest
from harness import REPOSITORY

from grader import expect
from grader.judge.checks.mismatch import Mismatch
from grader.judge.feedback.evidence import evidence
from grader.judge.feedback.patterns import pattern_in
from grader.judge.showing import show
from grader.judge.verdicts import judge_case
from grader.sandbox import Call, Trace

NUMBER = r"(-?[\d.]+(?:e[-+]\d+)?)"


def helper(path, name):
    spec = importlib.util.spec_from_file_location("helpers", REPOSITORY / "exercises" / path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return getattr(module, name)


expect_rows = helper("comparisons.py", "expect_rows")
COMPARISONS = {
    "close": expect.close,
    "loosely": lambda found, wanted: expect.close(found, wanted, atol=0.3),
    "exactly": lambda found, wanted: expect.close(found, wanted, rtol=0, atol=0),
    "rows": lambda found, wanted: expect_rows(found, wanted, "The rows", 1e-6),
    "columns": lambda found, wanted: expect.close_up_to_sign(found, wanted, of="columns"),
    "directions": expect.same_directions,
    "subspace": expect.same_subspace,
    "orthonormal": lambda found, _: expect.orthonormal(found),
    "one row": lambda found, wanted: expect.close(found[0], wanted[0]),
    "one number": lambda found, wanted: expect.close(found[0, 0], wanted[0, 0]),
    "direction": lambda found, wanted: expect.same_direction(found[0], wanted[0]),
    "spectrum": lambda found, wanted: expect.same_spectrum(found[0], wanted[0]),
    "unit": lambda found, _: expect.unit(found[0]),
}
SLIPS = {
    "factor": lambda A, rng: A * rng.choice([0.9, 2, -3, np.pi]),
    "offset": lambda A, rng: A + rng.normal(),
    "negated": lambda A, _: -A,
    "signs": lambda A, rng: A * rng.choice([-1, 1], A.shape),
    "transposed": lambda A, _: A.T,
    "rows": lambda A, rng: rng.permutation(A),
    "columns": lambda A, _: A[:, ::-1],
    "short": lambda A, _: A[:-1],
    "narrow": lambda A, _: A[:, 1:],
    "long": lambda A, _: np.hstack([A, A]),
    "zeros": lambda A, _: 0 * A,
    "repeated": lambda A, _: np.repeat(A[:, :1], A.shape[1], axis=1),
    "noise": lambda A, rng: A + rng.normal(size=A.shape),
    "last digit": lambda A, _: A * (1 + 1e-13),
    "one entry": lambda A, rng: A + (rng.random(A.shape) < 0.2),
}


@pytest.fixture(scope="module")
def failures():
    """Every comparison on every slip and on pairs of slips: its name, the slips, the result and the mismatch."""
    rng, found = np.random.default_rng(5), []
    for turn in range(8 * len(SLIPS)):
        rows = int(rng.integers(3, 5))
        wanted = rng.normal(size=(rows, rows + turn % 2)).round(rng.choice([1, 12])) + 0.01
        slips = [list(SLIPS)[turn % len(SLIPS)], *rng.choice(list(SLIPS), int(turn >= 4 * len(SLIPS)))]
        result = wanted
        for slip in slips:
            result = SLIPS[slip](result, rng)
        for name, compare in COMPARISONS.items():
            try:
                compare(result, wanted)
            except Mismatch as mismatch:
                found.append((name, slips, result, mismatch))
    return found


def near(one, other, tolerance=1e-6):
    return np.shape(one) == np.shape(other) and np.allclose(one, other, rtol=tolerance, atol=tolerance)


def sine(u, v):
    return np.sqrt(max(0, 1 - (u @ v) ** 2 / (u @ u) / (v @ v)))


def is_true_detail(detail, found, wanted):
    if said := re.match(rf"Got {NUMBER}(?: at \[(.*?)\])?, expected {NUMBER}\.(?: |$)", detail):
        at = tuple(map(int, said[2].split(","))) if said[2] else ()
        return said[1] != said[3] and near(float(said[1]), found[at]) and near(float(said[3]), wanted[at])
    if said := re.match(rf"(?:It|Row (\d+)) is off by an angle of sine {NUMBER}; .* Length and sign are free", detail):
        row = int(said[1] or 0)
        return near(float(said[2]), sine(np.atleast_2d(found)[row], np.atleast_2d(wanted)[row]), 1e-2)
    if said := re.match(rf"It is off by an angle of sine {NUMBER}; .* Any basis", detail):
        gap = np.linalg.pinv(found) @ found - np.linalg.pinv(wanted) @ wanted
        return near(float(said[1]), np.linalg.norm(gap, 2), 1e-2)
    if said := re.fullmatch(rf"Nothing matches {NUMBER}: the nearest is {NUMBER}\.", detail):
        right, got = float(said[1]), float(said[2])
        return right != got and np.isclose(wanted, right).any() and near(np.abs(found - right).min(), abs(got - right))
    if said := re.fullmatch(rf"{NUMBER} is expected more often than it comes\.", detail):
        return np.isclose(wanted, float(said[1])).sum() > np.isclose(found, float(said[1])).sum() > 0
    if said := re.fullmatch(rf"The product of rows (\d) and (\d) is {NUMBER}, not (\d)\.", detail):
        return said[3] != said[4] and near(float(said[3]), found[int(said[1])] @ found[int(said[2])])
    if said := re.fullmatch(rf"Its length is {NUMBER}, not 1\.", detail):
        return said[1] != "1" and near(float(said[1]), np.linalg.norm(found))
    if detail.startswith("Got shape"):
        return detail == f"Got shape {found.shape}, expected {wanted.shape}."
    return detail in ("", f"The shape is {found.shape}.")


def test_detail_is_true_of_the_students_own_values_and_of_expected(failures):
    assert {name for name, *_ in failures} == set(COMPARISONS)
    for name, slips, result, mismatch in failures:
        assert any(near(mismatch.actual, part, 0) for part in (result, result[0], result[0, 0])), (name, slips)
        assert is_true_detail(mismatch.detail, mismatch.actual, mismatch.expected), (name, slips, mismatch.detail)
        shown = evidence(judge_case([mismatch], Trace()), Call("f", (), {}, result, returned=True))
        assert (shown.compared or shown.returned) == show(mismatch.actual)
        assert shown.expected == ("" if mismatch.expected is None else show(mismatch.expected))


def is_true_pattern(sentence, found, wanted, same):
    def in_any_order(one, other):
        return all(any(same(row[None], each[None]) for each in one) for row in other)

    if said := re.match(r"(?:Every entry|It) is (\S+) times", sentence):
        return near(found, float(Fraction(said[1])) * wanted)
    if said := re.match(r"Every entry is (\S+) too (large|small)", sentence):
        return near(found, wanted + float(said[1]) * (1 if said[2] == "large" else -1))
    claims = {
        "Only the sign is wrong": lambda: same(-found, wanted),
        "Only some signs are wrong": lambda: near(abs(found), abs(wanted)),
        "It is the transpose": lambda: same(found.T, wanted),
        "The expected directions are its columns": lambda: same(found.T, wanted),
        "The (directions|rows) are right, but in reverse": lambda: same(found[::-1], wanted),
        "The (directions|rows) are right, but in another": lambda: in_any_order(found, wanted),
        "The columns are right": lambda: in_any_order(found.T, wanted.T),
        "The values are right": lambda: near(np.sort(found, None), np.sort(wanted, None)),
        ".* lacks the last (row|entry)": lambda: same(found, wanted[:-1]),
        ".* lacks the first (row|entry)": lambda: same(found, wanted[1:]),
        ".* lacks the last column": lambda: same(found, wanted[:, :-1]),
        ".* lacks the first column": lambda: same(found, wanted[:, 1:]),
        ".* past the last (row|entry)": lambda: same(found[: len(wanted)], wanted),
        ".* past the last column": lambda: same(found[:, : wanted.shape[1]], wanted),
        "It holds nothing but zeros": lambda: not found.any(),
    }
    (claim,) = [claim for opening, claim in claims.items() if re.match(opening, sentence)]
    return claim()


def test_a_pattern_is_true_whenever_it_is_said_and_has_no_number_if_hidden(failures):
    for name, slips, _, mismatch in failures:

        def same(one, other, name=name, kind=mismatch.kind):
            if name == "loosely" and kind == "shape":  # "the rest is right" is by the check's own tolerance
                return np.abs(one - other).max() <= 0.3
            if name.startswith("direction"):
                return all(sine(u, v) < 1e-6 for u, v in zip(*np.atleast_2d(one, other), strict=True))
            return near(abs(one), abs(other)) if name in ("rows", "columns") else near(one, other)

        if sentence := pattern_in(mismatch, with_numbers=True):
            assert is_true_pattern(sentence, mismatch.actual, mismatch.expected, same), (name, slips, sentence)
        hidden = pattern_in(mismatch, with_numbers=False)
        assert not re.search(r"\d|\bone\b", hidden) and (sentence or not hidden)


def test_each_simple_slip_is_told_and_noise_is_not(failures):
    told = {}
    for name, slips, _, mismatch in failures:
        if name == "close" and len(slips) == 1:
            told.setdefault(slips[0], set()).add(bool(pattern_in(mismatch, with_numbers=False)))
    untold = {slip for slip, answers in told.items() if answers != {True}}
    assert untold == {"noise", "one entry", "repeated"} and told["noise"] == {False}
