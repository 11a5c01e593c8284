"""Code that sleeps or blocks has one small allowance for an exercise, and costs only the checks that need it."""

import pytest
from harness import course_of

from grader import Grader

CHECKS = """
import pytest
from work import first, second

@pytest.mark.parametrize("case", range(4))
def test_first(case): assert first() == 1

@pytest.mark.parametrize("case", range(4))
def test_second(case): assert second() == 2
"""
COMPUTES_IN_THREADS = """
def spin():
    end = time.thread_time() + 0.02
    while time.thread_time() < end: pass
def compute():
    threads = [threading.Thread(target=spin) for _ in range(8)]
    for thread in threads: thread.start()
    while any(thread.is_alive() for thread in threads): time.sleep(0.001)
"""
USES_UP_ALL = "time.sleep(0.375)"


def work(first="pass", second="pass", top=""):
    functions = f"def first():\n    {first}\n    return 1\ndef second():\n    {second}\n    return 2\n"
    return f"import threading, time\n{top}\n{functions}"


def grader_for(folder, reference):
    files = {
        "exercises/work/exercise.yaml": "title: Work\nlimits: {seconds: 30}\n",
        "solutions/work/work.py": reference,
    }
    return Grader(course_of(folder, CHECKS, files), jobs=1)


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with grader_for(tmp_path_factory.mktemp("waiting"), work()) as grader:
        yield grader


def cases_passed(grader, code):
    result = grader.grade("work", {"work.py": code})
    assert not result.held
    for check in result.checks:
        assert check.status == "passed" or check.message.startswith("Your code slept or waited, without computing,")
    return [check.cases_passed for check in result.checks]


@pytest.mark.parametrize(
    ("code", "passed"),
    [
        pytest.param(work("threading.Event().wait(20)", "time.sleep(0.01)"), [0, 4], id="blocks"),
        pytest.param(work("time.sleep(20)", "time.sleep(0.15)"), [0, 4], id="a sleep that can't fit uses up nothing"),
        pytest.param(work("time.sleep(0.4)", "time.sleep(0.4)"), [3, 0], id="one allowance for all functions"),
        pytest.param(work("for _ in range(2000): time.sleep(0.01)", "time.sleep(0.1)"), [0, 4], id="many naps"),
        pytest.param(work(USES_UP_ALL, "compute()", COMPUTES_IN_THREADS), [4, 4], id="waits for its own threads"),
        pytest.param(work("plt.pause(5)", top="import matplotlib.pyplot as plt"), [4, 4], id="animates"),
        pytest.param(work(top="time.sleep(20)"), [4, 4], id="at the top level"),
        pytest.param(
            work("copy.deepcopy(Timer()).rest(0.01)", top="import copy\nclass Timer: rest = time.sleep"),
            [4, 4],
            id="keeps sleep in a class",
        ),
    ],
)
def test_waiting_costs_only_the_cases_that_wait_past_the_allowance(grader, code, passed):
    assert cases_passed(grader, code) == passed


def test_there_is_no_allowance_to_use_up_if_the_reference_waits(tmp_path):
    with grader_for(tmp_path, work("time.sleep(0.001)")) as grader:
        assert cases_passed(grader, work("time.sleep(0.4)")) == [4, 4]
