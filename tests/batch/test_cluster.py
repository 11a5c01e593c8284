"""A real Dask scheduler and two workers, on loopback only."""

import os
import socket

import pytest
from clusters import local_cluster
from harness import RIGHT, small_course

from grader import Grader
from grader.lanes import Lane, Overran

pytest.importorskip("distributed")

NAPS_AND_PRINTS_NICENESS = """
import time
time.sleep(1.5)
with open("/proc/self/stat") as stat:
    print(stat.read().split()[18])
"""


def test_a_cluster_gives_the_same_output_though_a_worker_is_killed(wired, monkeypatch, tmp_path):
    monkeypatch.setenv("TRIPS", str(wired.folder))
    wired.write({"s07.grader.SIGKILL.once": ""})  # on a cluster, the Dask worker has the grader's place
    with local_cluster(tmp_path / "dask", 2) as cluster:
        workers = {nanny.pid for nanny in cluster.workers.values()}
        wired.grade("--cluster", cluster.scheduler_address)
        assert len(workers - {nanny.pid for nanny in cluster.workers.values()}) == 1
        with Grader(small_course(tmp_path / "small"), cluster=cluster.scheduler_address) as grader:
            grader.prepare()
            slow = {"spread.py": NAPS_AND_PRINTS_NICENESS}
            assert isinstance(grader.submit_run("spread", slow, lane=Lane.QUICK).exception(), Overran)
            assert grader.submit_run("spread", slow, lane=Lane.SLOW).result().printed == f"{min(os.nice(0) + 12, 19)}\n"
            files = {"spread.py": f"{RIGHT}\nprint(__name__)"}
            assert grader.grade("spread", files, hidden=False).hidden_points == 3
            assert grader.submit_run("spread", files).result().printed == "__main__\n"
    graded = wired.graded()
    assert [name for name, _ in graded].count("s07") == 2 and len({judge for _, judge in graded}) >= 2
    assert wired.files() == wired.files("undisturbed")


def test_a_scheduler_that_does_not_answer_is_named(desk, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "0.2s")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in desk.grade("--cluster", address, out="new", code=2)
