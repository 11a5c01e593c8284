"""Where functions call each other or share a check, feedback is about the one that is at fault."""

import json
import subprocess
import sys

import pytest
from harness import checks, eigengrade, records, write

RIGHT = """\
import numpy as np


def low(x):
    return np.min(x) * 1.5


def high(x):
    return np.max(x) * 2.5


def size(x):
    return abs(x)


def twice(x):
    return 2 * size(x)
"""
PUBLIC = """
import numpy as np
import pytest
import work
from grader import expect

def test_size():
    expect.close(work.size(3.0), 3)

def test_twice():
    expect.close(work.twice(3.0), 6)

@pytest.mark.parametrize("end", ["low", "high"])
def test_ends(end, rng):
    for x in rng.normal(size=(3, 5)):
        expect.close(getattr(work, end)(x), {"low": min(x) * 1.5, "high": max(x) * 2.5}[end])

def test_high():
    expect.close(work.high(np.array([0.37, 1.23])), 3.075)

def test_negative_size():
    expect.close(work.size(-3.0), 3)

def test_twice_again():
    expect.close(work.twice(4.0), 8)
"""
MISTAKE = {"id": "unscaled", "message": "Scale it.", "edits": [{"replace": "np.max(x) * 2.5", "with": "np.max(x)"}]}
COURSE = {
    "exercises/course.yaml": "title: Related\nseed: 7\n",
    "exercises/work/exercise.yaml": "title: Work\nforbidden: {high: [numpy.min]}\n",
    "exercises/work/work.py": "def low(x):\n    raise NotImplementedError\n",
    "exercises/work/test_public.py": PUBLIC,
    "solutions/work/work.py": RIGHT,
    "solutions/work/mistakes.yaml": json.dumps([MISTAKE]),
}
STUDENTS = {
    "apart": RIGHT.replace(" * 2.5", "").replace("1.5", "7").replace("abs(x)", "x").replace("2 * size", "3 * size"),
    "borrows": RIGHT.replace("np.max(x) * 2.5", "-low(-x) / 0.6").replace("return abs(x)", "raise NotImplementedError"),
    "helper": RIGHT.replace("abs(x)", "x * x"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write(tmp_path_factory.mktemp("course"), COURSE)


@pytest.fixture(scope="module")
def graded(course, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("graded"), {f"class/{id}/work.py": code for id, code in STUDENTS.items()})
    eigengrade("grade", folder / "class", "--course", course, "--out", folder / "out", "--jobs", 1)
    return records(folder / "out")


def test_a_diagnosis_does_not_stand_beside_another_functions_failure(graded):
    (mistake,) = graded["apart"]["exercises"][0]["mistakes"]
    assert checks(graded["apart"])["test_ends"]["place"]["function"] == "low"
    assert (mistake["id"], mistake["checks"]) == ("unscaled", ["test_high"])


def test_a_helper_is_not_blamed_for_a_function_that_failed_while_it_passed(graded):
    assert checks(graded["helper"])["test_twice_again"]["needs"] == ["test_size"]
    check = checks(graded["apart"])["test_twice_again"]
    assert (check["status"], check["needs"], check["remarks"]) == ("failed", [], [])


def test_a_forbidden_call_is_put_down_to_the_function_that_may_not_make_it(graded):
    check = checks(graded["borrows"])["test_high"]
    assert (check["status"], check["place"]["function"], check["place"]["line"]) == ("forbidden", "high", 9)


def test_a_function_whose_helper_is_unwritten_is_not_called_unwritten(graded):
    found = checks(graded["borrows"])
    assert found["test_size"]["message"] == "size is not written yet (work.py, line 13)."
    assert found["test_twice"]["message"] == "twice uses code that is not written yet (work.py, line 13)."


def test_a_rerun_draws_the_random_numbers_that_the_check_drew(course, tmp_path):
    draws = "[np.random.rand(), np.random.default_rng().random(), np.random.default_rng().random()]"
    write(tmp_path, {"work.py": RIGHT.replace("abs(x)", f"float(sum({draws})) + 4")})
    eigengrade("rerun", "work", "test_size", "--course", course, cwd=tmp_path)
    script = tmp_path / ".rerun/work_test_size.py"
    again = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout.split()[1]
    checked = eigengrade("check", "--course", course, cwd=tmp_path, code=1).stdout.partition("Returned:")[2].split()[0]
    assert float(again) == pytest.approx(float(checked), abs=1e-5)
