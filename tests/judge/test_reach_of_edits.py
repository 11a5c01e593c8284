"""A known mistake is run only on the cases that it can reach, and is learnt just as from a whole run."""

import pytest
from harness import write

from grader.course import solutions
from grader.course.loading import load_course
from grader.judge import exercise_grader
from grader.judge.diagnosis.reach import unreached_cases
from grader.judge.engine import Judge

REFERENCE = """
SCALE = 2

def double(x):
    return SCALE * x

def quadruple(x):
    return double(double(x))

def negate(x):
    return -x
"""
MISTAKES = """
- {id: helper, message: a, edits: [{replace: "SCALE * x", with: "SCALE + x"}]}
- {id: alone, message: b, edits: [{replace: "-x", with: "x"}]}
- {id: constant, message: c, edits: [{replace: "SCALE = 2", with: "SCALE = 3"}]}
"""
CASES = """
def test_double({arguments}):
    x = {x}
    expect.close(double(x), 2 * x)

def test_quadruple({arguments}):
    x = {x}
    expect.close(quadruple(x), 4 * x)

def test_negate({arguments}):
    x = {x}
    expect.close(negate(x), -x)
"""
CHECKS = {
    "apart": CASES.format(arguments="rng", x="rng.normal(size=3)"),
    "a shared generator": "RNG = np.random.default_rng(0)" + CASES.format(arguments="", x="RNG.normal(size=3)"),
    "a result from the top level": "X = double(np.arange(1, 4) / 7)\n"
    "def test_first(): expect.close(double(1), 2)\n"
    "def test_negate(): expect.close(negate(X), np.arange(1, 4) / -3.5)",
    "a result from a fixture": "@pytest.fixture(scope='module')\ndef X(): return double(np.arange(1, 4) / 7)\n"
    "def test_first(X): expect.close(X[0], 2 / 7)\n"
    "def test_negate(X): expect.close(negate(X), np.arange(1, 4) / -3.5)",
}


def course_with(folder, checks):
    imports = "import numpy as np, pytest\nfrom grader import expect\nfrom work import double, negate, quadruple\n"
    files = {
        "exercises/course.yaml": "title: Test\nseed: 1\n",
        "exercises/work/exercise.yaml": "title: Work\n",
        "exercises/work/work.py": "# Write it.\n",
        "exercises/work/test_hidden.py": imports + checks,
        "solutions/work/work.py": REFERENCE,
        "solutions/work/mistakes.yaml": MISTAKES,
    }
    return load_course(write(folder, files))


def edits_of(course):
    return [(mistake, files) for mistake, [files] in solutions.mistakes(course.exercises["work"])]


def test_an_edit_reaches_the_callers_of_its_function_and_a_constant_reaches_all(tmp_path):
    course = course_with(tmp_path, CHECKS["apart"])
    with Judge(course) as judge:
        run = judge.exercise_grader("work").reference_run
    reference = solutions.reference(course.exercises["work"])
    unreached = {each.id: list(unreached_cases(reference, files, run).values()) for each, files in edits_of(course)}
    assert unreached == {"helper": [{"negate"}], "alone": [{"double"}, {"quadruple"}], "constant": []}


@pytest.mark.parametrize("checks", CHECKS)
def test_what_is_learnt_is_the_same_as_from_a_whole_run(tmp_path, monkeypatch, checks):
    course = course_with(tmp_path, CHECKS[checks])
    with Judge(course) as judge:
        run_mistake = judge.exercise_grader("work").run_mistake
        learnt = [run_mistake(*edit)[0] for edit in edits_of(course)]
        monkeypatch.setattr(exercise_grader, "unreached_cases", lambda *_: {})
        assert learnt == [run_mistake(*edit)[0] for edit in edits_of(course)]
    assert all(signature.fails for signature in learnt)
