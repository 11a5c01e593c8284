"""Promise 4: one student can't slow the class. Each test looks at the order of results, and none at a clock."""

import json
import os
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest
from harness import DIVIDES_BY_N, REPOSITORY, RIGHT, eigengrade, records, write
from serving import OPEN, Server, site_course, until

from grader import Grader
from grader.lanes import Lane, Overran
from grader.record import Source
from grader.submissions.submission import Work

SECONDS = 0.6  # the limit, which is longer than work may take in the quick lane
TWO_MORE_CASES = """
    import numpy as np, pytest
    from spread import centre

    @pytest.mark.parametrize("rows", [2, 3])
    def test_centre(rows):
        assert not centre(np.ones((rows, 2))).any()
"""
NAPS = "import time\n" + RIGHT + "\ntime.sleep({})\n"
# Asleep, so that the tests cost no CPU time. The reference naps too, so each case may sleep for twice the limit.
HANGS = "import time\n" + RIGHT.replace("def centre(X):\n", "def centre(X):\n    time.sleep(20)\n")
LOOPS_ONCE = RIGHT.replace("def centre(X):\n", "def centre(X):\n    for _ in range(10**9 * (len(X) == 2)): pass\n")


def course_in(folder):
    exercise = f"title: Spread\nlimits: {{seconds: {SECONDS}, memory_mb: 256}}\n"
    extra = {"exercises/spread/exercise.yaml": exercise, "exercises/spread/test_public.py": TWO_MORE_CASES}
    extra["solutions/spread/spread.py"] = NAPS.format(0.001)
    return site_course(folder / "course", extra, week=f"{OPEN}, attempts: 50")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fairness")
    with Server(folder, course_in(folder), "--jobs", 1) as running:
        yield running


@pytest.fixture(scope="module")
def newcomers(server):
    return iter(server.invite(*(f"Student {number}" for number in range(16))))


def begin(user, action, code):
    """Send work without waiting for more than the first answer."""
    return user.api("POST", f"week/spread/{action}", {"files": {"spread.py": code}})


def queued(server):
    """How many hand-ins have no result yet."""
    with closing(sqlite3.connect(server.data / "site.sqlite3")) as database:
        return database.execute("select count(*) from store_attempt where graded is null").fetchone()[0]


def test_a_student_who_sends_much_waits_behind_one_who_sends_little(server, newcomers):
    eager, ana = next(newcomers), next(newcomers)
    with ThreadPoolExecutor(20) as pool:
        replies = [pool.submit(eager.hand_in, f"{NAPS.format(0.15)}# {number}") for number in range(20)]
        until(lambda: queued(server) >= 15)
        assert ana.hand_in(RIGHT).json["result"]["score"] == 4
        assert queued(server) >= 5
    assert [reply.result().json["result"]["score"] for reply in replies] == [4] * 20


def test_work_that_hangs_holds_up_neither_quick_nor_slow_work_and_still_gets_every_case(server, newcomers):
    stuck, ana = [next(newcomers), next(newcomers)], next(newcomers)
    with ThreadPoolExecutor(2) as pool:
        replies = [pool.submit(user.hand_in, HANGS) for user in stuck]
        until(lambda: queued(server) == 2)
        assert ana.hand_in(RIGHT).json["result"]["score"] == 4
        assert stuck[0].check(RIGHT).json["result"]["score"] == 1
        assert queued(server) == 2
        assert ana.hand_in(NAPS.format(0.6)).json["result"]["score"] == 4
        assert queued(server) >= 1
    for reply in replies:
        checks = reply.result().json["result"]["checks"]
        assert [(check["status"], check["message"][:15]) for check in checks] == [("timeout", "Your code slept")] * 3


def test_a_loop_runs_at_low_priority_and_gets_the_mark_of_grade(server, newcomers, tmp_path):
    def niceness_of_children():
        with suppress(psutil.NoSuchProcess):
            tree = psutil.Process(server.process.pid).children(recursive=True)
            return [each.nice() for each in tree if each.cwd().endswith("/work")]

    ana = next(newcomers)
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(ana.hand_in, LOOPS_ONCE)
        until(lambda: max(niceness_of_children() or [-99]) == min(os.nice(0) + 12, 19))
    work = write(tmp_path / "class", {"ana/spread.py": LOOPS_ONCE})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", server.folder / "course")
    assert reply.result().json["result"]["score"] == records(tmp_path / "out")["ana"]["score"] == 3.5


def test_a_check_gives_up_on_a_function_after_its_first_timeout(newcomers):
    [check] = next(newcomers).check(LOOPS_ONCE).json["result"]["checks"]
    assert (check["status"], check["cases_passed"]) == ("timeout", 0)  # the second case would have passed


def test_many_requests_of_one_student_leave_threads_for_the_others(server, newcomers):
    eager, ana = next(newcomers), next(newcomers)
    with ThreadPoolExecutor(100) as pool:
        replies = [pool.submit(begin, eager, "hand-in", HANGS) for _ in range(100)]
        until(lambda: sum(reply.done() for reply in replies) >= 80)
        assert ana.check(RIGHT).json["result"]["score"] == 1
        assert queued(server) == 1
    assert len({reply.result().json["id"] for reply in replies}) == 1
    until(lambda: not queued(server))


def test_only_so_many_checks_of_one_student_wait(tmp_path):
    with Server(tmp_path, course_in(tmp_path), "--jobs", 1) as server, ThreadPoolExecutor(30) as pool:
        eager, ana = server.invite("Eager", "Ana")
        replies = list(pool.map(lambda number: begin(eager, "check", f"{HANGS}# {number}"), range(30)))
        assert 0 < [reply.status for reply in replies].count(429) <= 10
        assert ana.check(RIGHT).status == 200


def test_only_so_much_time_goes_on_reading_one_students_files(newcomers):
    eager, ana = next(newcomers), next(newcomers)
    rivals = {
        f"spread ({number}).py": f"{RIGHT}x = {number}\n" + "def f(x): return x\n" * 20_000 for number in range(2)
    }
    statuses = (eager.check({name: f"{text}# {n}" for name, text in rivals.items()}).status for n in range(300))
    assert next(status for status in statuses if status != 422) == 429
    body, page = json.dumps({"files": rivals}), eager.sign_in()
    previews = (page.browse("POST", "/work/week/spread/upload", body).status for _ in range(30))
    assert next(status for status in previews if status != 422) == 429
    assert ana.check(RIGHT).status == 200


def test_a_long_proof_leaves_the_quick_lane_and_changes_no_later_result():
    right = (REPOSITORY / "solutions/matrix_powers/matrix_powers.proof").read_text("utf-8")
    long = re.search(r"(?im)^proof.*\n", right)[0]
    long += "".join(f"(A + A^T + {n} I)^6 v = (A^T + A)^6 v + {n} v\n" for n in range(200))
    with Grader(jobs=1) as grader:

        def check(text, lane):
            work = Work({".proof": Source("matrix_powers.proof", text)})
            return grader.submit_work([("matrix_powers", work)], hidden=False, lane=lane)[0]

        before = check(right, None).result()
        assert isinstance(check(long, Lane.QUICK).exception(), Overran)
        assert check(right, Lane.QUICK).result() == before


def test_stopping_the_site_leaves_a_running_hand_in_for_the_next_start(tmp_path):
    with Server(tmp_path, course_in(tmp_path), "--jobs", 1) as server:
        [ana] = server.invite("Ana")
        attempt = begin(ana, "hand-in", HANGS).json["id"]
    assert (queued(server), "failed" in server.log.read_text()) == (1, False)
    with server:
        until(lambda: not queued(server))
        assert ana.api("GET", f"attempts/{attempt}").json["result"]["held"] == ""


def test_a_fault_of_the_course_that_shows_late_is_logged_and_spends_no_attempt(tmp_path):
    course = site_course(tmp_path / "course", {"solutions/spread/mistakes.yaml": "- id: unfinished"}, week=OPEN)
    with Server(tmp_path, course, "--jobs", 1) as server:
        [ana] = server.invite("Ana")
        assert "No attempt was spent" in ana.hand_in(DIVIDES_BY_N).json["result"]["held"]
    assert "mistakes.yaml" in server.log.read_text()
    assert "Traceback" not in server.log.read_text()


def test_a_data_folder_among_the_libraries_stops_the_site(tmp_path):
    libraries = write(tmp_path / "lib", {"some-1.dist-info/METADATA": ""})
    arguments = ["serve", "--course", course_in(tmp_path), "--data", libraries / "data", "--port", 0]
    assert "Move it out" in eigengrade(*arguments, env={"PYTHONPATH": str(libraries)}, code=2).stderr
