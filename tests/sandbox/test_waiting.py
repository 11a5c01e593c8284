"""Code that sleeps or blocks is not waited for long, and loses only the checks that need it."""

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
THREADS = """
def spin():
    end = time.thread_time() + 0.02
    while time.thread_time() < end: pass
def compute():
    threads = [threading.Thread(target=spin) for _ in range(8)]
    for thread in threads: thread.start()
    while any(thread.is_alive() for thread in threads): time.sleep(0.001)
"""


def work(first="pass", second="pass", top=""):
    functions = f"def first():\n    {first}\n    return 1\ndef second():\n    {second}\n    return 2\n"
    return f"import threading, time\n{top}\n{functions}"


def grader_for(folder, reference, checks=CHECKS):
    files = {
        "exercises/work/exercise.yaml": "title: Work\nlimits: {seconds: 30}\n",
        "solutions/work/work.py": reference,
    }
    return Grader(course_of(folder, checks, files), jobs=1)


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with grader_for(tmp_path_factory.mktemp("waiting"), work()) as grader:
        yield grader


def cases_passed(grader, code):
    result = grader.grade("work", {"work.py": code})
    assert not result.held
    for check in result.checks:
        assert check.status == "passed" or check.message.startswith("Your code slept or waited")
    return [check.cases_passed for check in result.checks]


BLOCKS = "threading.Event().wait(20)"
WAITERS = {
    "blocks, which uses up the allowance": (work(BLOCKS, "threading.Event().wait(0.01); compute()", THREADS), [0, 4]),
    "sleeps past the limit of a case": (work("time.sleep(61)", "time.sleep(59)"), [0, 4]),
    "naps": (work("for _ in range(7000): time.sleep(0.01)", "for _ in range(500): time.sleep(0.01)"), [0, 4]),
    "sleeps at the top level": (work(top="time.sleep(20)\ntime.sleep(61)"), [4, 4]),
    "waits for the clock": (work("end = time.time() + 0.01\n    while time.time() < end: time.sleep(0.005)"), [4, 4]),
    "animates": (work("plt.pause(61)", top="import matplotlib.pyplot as plt"), [4, 4]),
    "keeps sleep in a class": (work("Timer().rest(0.01)", top="class Timer: rest = time.sleep"), [4, 4]),
}


@pytest.mark.parametrize("student", WAITERS)
def test_waiting_costs_only_the_cases_that_wait_too_long(grader, student):
    code, passed = WAITERS[student]
    assert cases_passed(grader, code) == passed


def test_sleep_is_real_if_the_reference_sleeps(tmp_path):
    timed = "began = time.monotonic(); time.sleep(0.3); assert time.monotonic() - began >= 0.3"
    with grader_for(tmp_path, work("time.sleep(0.001)")) as grader:
        assert cases_passed(grader, work(timed)) == [4, 4]


def test_sleep_is_real_if_a_check_reads_the_clock(tmp_path):
    timed = """
        import time
        from work import first
        def test_it():
            began = time.perf_counter()
            assert first() == 1 or time.perf_counter() - began >= 1.3
        """
    with grader_for(tmp_path, work(), timed) as grader:
        assert cases_passed(grader, work("return time.sleep(1.3)")) == [1]
