"""Nothing that was acknowledged is lost: not to a kill, a race, a restart of the database or a full disk.

Set EIGENGRADE_KILLS=50 for the full run.
"""

import http.client
import json
import os
import random
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
import pytest
from harness import DIVIDES_BY_N, RIGHT, eigengrade
from postgres import Postgres
from serving import OPEN, Server, free_port, site_course, until

KILLS = int(os.environ.get("EIGENGRADE_KILLS", 3))
MOST_HAND_INS = 900  # of one student
SCORES = {RIGHT: 4, DIVIDES_BY_N: 2}
STORED = """
    import json, time
    from grader.site.store.packing import unpack_work
    for _ in range(1200):
        if not Attempt.objects.filter(graded=None).exists():
            break
        time.sleep(0.1)
    attempts = Attempt.objects.all()
    print(json.dumps([[str(a.pk), unpack_work(a.work).files[".py"].text, a.has_mark, a.score] for a in attempts]))
    """


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return site_course(tmp_path_factory.mktemp("course"), week=f"{OPEN}, attempts: 1000", two=f"{OPEN}, attempts: 2")


def post(student, code, assignment="week"):
    """Hand in, without waiting for more than the acknowledgement."""
    return student.api("POST", f"{assignment}/spread/hand-in", {"files": {"spread.py": code}})


def stored(server):
    """Each attempt's id, code and score, once the site has graded them all without being asked."""
    rows = json.loads(server.python(STORED))
    assert all(has_mark for _, _, has_mark, _ in rows)
    return {attempt: (code, score) for attempt, code, _, score in rows}


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Load:
    """Students who keep handing in new work, and send again whatever was not acknowledged."""

    def __init__(self, students):
        self.acknowledged, self.results = {}, {}  # by attempt: its code and due score; the result that was shown
        self.interrupted = 0
        self._stop = threading.Event()
        self._pool = ThreadPoolExecutor(len(students))
        self._working = [self._pool.submit(self._work, student) for student in students]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._pool.shutdown()
        for each in self._working:
            each.result()

    def wait_for(self, more):
        goal = len(self.acknowledged) + more
        until(lambda: len(self.acknowledged) >= goal or any(each.done() for each in self._working))

    def _work(self, student):
        number = 0
        while number < MOST_HAND_INS and not self._stop.is_set():
            kind = list(SCORES)[number % 2]
            code = f"{kind}# {student.id} {number}\n"
            try:
                reply = post(student, code)
            except (ConnectionError, http.client.HTTPException) as error:
                self.interrupted += not isinstance(error, ConnectionRefusedError)
                reply = None
            if reply is None or reply.status in (429, 503):
                time.sleep(0.05)
                continue
            assert reply.status in (200, 202), reply.text
            self.acknowledged[reply.json["id"]] = code, SCORES[kind]
            if reply.status == 200:
                self.results[reply.json["id"]] = student, reply.json["result"]
            number += 1

    def check(self, server):
        attempts = stored(server)
        assert attempts.items() >= self.acknowledged.items()
        assert len({code for code, _ in attempts.values()}) == len(attempts)  # what was sent again is stored once
        for attempt, (student, result) in list(self.results.items())[-200:]:
            assert student.api("GET", f"attempts/{attempt}").json["result"] == result


def test_kills_under_load_lose_nothing_and_leave_no_process(course, database_options, tmp_path):
    chance = random.Random(14)
    with Server(tmp_path, course, "--jobs", 2, *database_options()) as server:
        with Load(server.invite(*"ABCDEF")) as load:
            for _ in range(KILLS):
                load.wait_for(chance.randrange(1, 20))
                time.sleep(chance.uniform(0, 0.05))
                family = psutil.Process(server.process.pid).children(recursive=True)
                server.kill()
                until(lambda: not any(map(is_alive, family)), 30)  # noqa: B023
                server.start()
        load.check(server)
    assert family and load.interrupted >= KILLS and "Traceback" not in server.log.read_text()
    print(f"{KILLS} kills, {load.interrupted} requests cut off, {len(load.acknowledged)} hand-ins acknowledged")


def test_a_hand_in_that_was_only_queued_is_graded_after_a_kill(course, database_options, tmp_path):
    with Server(tmp_path, course, "--jobs", 1, *database_options()) as server:
        (ana,) = server.invite("Ana")
        [supervisor] = psutil.Process(server.process.pid).children()
        graders = [supervisor, *supervisor.children()]
        for each in graders:
            each.suspend()
        try:
            reply = post(ana, DIVIDES_BY_N)
            server.kill()
        finally:
            for each in graders:
                with suppress(psutil.NoSuchProcess):
                    each.resume()
        server.start()
        assert reply.status == 202 and stored(server) == {reply.json["id"]: (DIVIDES_BY_N, 2)}


def test_races_do_not_pass_the_limit_and_a_double_click_spends_one_attempt(course, database_options, tmp_path):
    with Server(tmp_path, course, *database_options()) as server, ThreadPoolExecutor(12) as pool:
        for student in server.invite(*"ABC"):
            clicks = list(pool.map(post, [student] * 12, [RIGHT] * 12, ["two"] * 12))
            assert len({reply.json["id"] for reply in clicks}) == 1
            racing = list(pool.map(post, [student] * 12, [f"{RIGHT}# {n}" for n in range(12)], ["two"] * 12))
            assert [reply.status for reply in racing].count(409) == 11
        assert len(stored(server)) == 6


def test_a_crash_of_postgresql_is_outlived(course, tmp_path):
    with Postgres() as postgres, Server(tmp_path, course, "--database", url := postgres.new_database()) as server:
        ana, *others = server.invite(*"ABCD")
        with Load(others) as load:
            load.wait_for(10)
            postgres.crash()
            assert post(ana, RIGHT).status == 503
            postgres.start()
            load.wait_for(10)
        load.check(server)
        assert {ana.check(RIGHT).status for _ in range(80)} == {200}  # whichever thread answers
        until(lambda: postgres.execute("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"))
        options = ["--course", course, "--port", free_port(), "--database", url]
        assert "already running" in eigengrade("serve", *options, cwd=tmp_path, code=2).stderr


def test_connections_stay_within_postgresqls_default_limit(course, postgres, tmp_path):
    with Server(tmp_path, course, "--jobs", 2, "--database", postgres.database_with_tables()) as server:
        students = server.invite(*(f"Student {number}" for number in range(150)))
        with ThreadPoolExecutor(len(students)) as pool:
            replies = list(pool.map(post, students, [RIGHT] * len(students)))
        assert {reply.status for reply in replies} <= {200, 202} and len(stored(server)) == len(students)
        [(connections,)] = postgres.execute("SELECT count(*) FROM pg_stat_activity WHERE usename = 'grader'")
        assert connections - 1 <= 70  # as the manual says; one is our own


@contextmanager
def small_disk(folder):
    """Mount 40 MB at a new folder, and yield whether that was allowed."""
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=40m,mode=700", "tmpfs", folder]
    is_mounted = subprocess.run(command, capture_output=True).returncode == 0
    try:
        yield is_mounted
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder):
    with open(folder / "filler", "wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, psutil.disk_usage(folder).free - 50_000)
    yield
    (folder / "filler").unlink()


@contextmanager
def files_limited(processes, size):
    """Where no disk can be mounted: keep the files of these processes from growing."""

    def limit(to):
        for process in processes():
            with suppress(psutil.NoSuchProcess):
                owner = {"user": process.uids().real, "group": process.gids().real}
                done = subprocess.run(["prlimit", f"--pid={process.pid}", f"--fsize={to}:"], **owner)
                assert done.returncode == 0 or not is_alive(process)

    limit(size)
    yield
    limit("unlimited")


def outlive_a_full_disk(server, full):
    (ana,) = server.invite("Ana")
    acknowledged, padding = {}, random.Random(14)
    with full():
        for _ in range(100):
            code = f"{RIGHT}# {padding.randbytes(20_000).hex()}\n"
            if (reply := post(ana, code)).status not in (200, 202):
                break
            acknowledged[reply.json["id"]] = code, 4
        assert reply.status == 503 and "disk may be full" in reply.json["error"], reply.text
        assert "no attempt was spent" in reply.json["error"]
    assert stored(server) == acknowledged
    assert ana.hand_in(code).json["result"]["score"] == 4 and "Traceback" not in server.log.read_text()


def test_a_full_disk_under_sqlite(course, tmp_path):
    server = Server(tmp_path, course)
    with small_disk(server.data) as is_mounted, server:

        def full():
            if is_mounted:
                return filled(server.data)
            return files_limited(lambda: [psutil.Process(server.process.pid)], 1_000_000)

        outlive_a_full_disk(server, full)


def test_a_full_disk_under_postgresql(course, tmp_path):
    with Postgres() as postgres, small_disk(disk := postgres.folder / "disk") as is_mounted:
        postgres.execute(f"CREATE TABLESPACE small LOCATION '{postgres.own(disk)}'")

        def full():
            if is_mounted:
                return filled(disk)
            return files_limited(postgres.processes, 2**20 + 4096)  # room for a file of its log, and half a page

        with Server(tmp_path, course, "--database", postgres.new_database("TABLESPACE small")) as server:
            outlive_a_full_disk(server, full)
