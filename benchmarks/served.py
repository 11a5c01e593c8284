"""A real site on a loopback port, with its students, for the benchmarks to load."""

import contextlib
import csv
import http.client
import io
import json
import math
import re
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import graders
import psutil

POLL_SECONDS = 1  # between the starts of two polls, as `Retry-After` asks
IDLE_SHARE = 0.05  # of a core


class Site:
    """`eigengrade serve`, once it has prepared its exercises."""

    def __init__(self, process: psutil.Popen, data: Path, until_idle: bool) -> None:
        self._process, self._data = process, data
        started = time.perf_counter()
        address = next(found for line in process.stdout if (found := re.search(r"http://127.0.0.1:(\d+)", line)))
        self.port = int(address[1])
        with self.connection() as connection:
            connection.request("GET", "/healthz")
            connection.getresponse().read()
            self.seconds_to_answer = time.perf_counter() - started
            while _request(connection, "GET", "/healthz")[0] != 200:
                time.sleep(0.02)
        self.seconds_to_grade = time.perf_counter() - started
        used = -1.0
        while until_idle and abs((now := self.cpu_seconds()) - used) > IDLE_SHARE:  # it falls when a process ends
            used = now
            time.sleep(1)
        self.seconds_to_prepare = time.perf_counter() - started - 1

    def invite(self, names: list[str]) -> list[str]:
        """Add students, and return their tokens."""
        roster = self._data.with_name("roster.csv")
        roster.write_text("id,name\n" + "".join(f"{name},{name}\n" for name in names))
        printed = graders.run(graders.OURS, "site", "invite", roster, "--data", self._data, check=True)
        tokens = {row["id"]: row["token"] for row in csv.DictReader(io.StringIO(printed))}
        return [tokens[name] for name in names]

    def connection(self) -> contextlib.closing[http.client.HTTPConnection]:
        return contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120))

    def stored(self) -> int:
        """How many different hand-ins are on disk with a mark."""
        return self._count("graded is not null and held = ''")

    def kept(self) -> int:
        """How many different hand-ins are on disk, with a mark or waiting for one."""
        return self._count("held = ''")

    def queued(self) -> int:
        """How many different hand-ins are on disk, and wait to be graded."""
        return self._count("graded is null")

    def cpu_seconds(self) -> float:
        """The CPU time of all its processes, and of the children that they have waited for."""
        return sum(self._of_each(lambda process: sum(process.cpu_times()[:4])))

    def memory_mb(self) -> float:
        """The memory of all its processes. A shared page is divided among those that have it (PSS)."""
        return sum(self._of_each(lambda process: process.memory_full_info().pss)) / 2**20

    def server_memory_mb(self) -> float:
        """The memory of the web server's own process."""
        return self._process.memory_info().rss / 2**20

    def anonymous_memory_mb(self) -> float:
        """As `memory_mb`, without the pages of files, whose share moves with whatever else the machine runs."""
        return sum(self._of_each(_anonymous_kb)) / 2**10

    def processes(self) -> int:
        return sum(self._of_each(lambda _: 1))

    def threads(self) -> int:
        return sum(self._of_each(psutil.Process.num_threads))

    def descriptors(self) -> int:
        return sum(self._of_each(psutil.Process.num_fds))

    def _count(self, condition: str) -> int:
        with contextlib.closing(sqlite3.connect(self._data / "site.sqlite3")) as database:
            query = f"select count(distinct work_digest) from store_attempt where {condition}"
            return database.execute(query).fetchone()[0]

    def _of_each(self, measure: Any) -> Iterator[Any]:
        for process in (self._process, *self._process.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
                yield measure(process)


def _anonymous_kb(process: psutil.Process) -> int:
    sizes = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
    return sum(map(int, re.findall(r"Pss_(?:Anon|Shmem): +(\d+)", sizes)))


@contextlib.contextmanager
def serving(course: Path, folder: Path, *, until_idle: bool = True, **variables: str) -> Iterator[Site]:
    """Run a site with its data under this folder, and with these further environment variables."""
    data, environment = folder / "data", graders.ENVIRONMENT | variables
    command = [graders.OURS, "serve", "--course", course, "--data", data, "--port", 0, "--jobs", graders.WORKERS]
    with psutil.Popen(list(map(str, command)), env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Site(process, data, until_idle)
        finally:
            process.terminate()


def send(
    connection: http.client.HTTPConnection, token: str, path: str, files: dict[str, str], until: float = math.inf
) -> dict[str, Any]:
    """Make a Check or a hand-in, and wait for its result. Anything but a mark ends the benchmark.

    Raises TimeoutError if it is still queued at the time `until`.
    """
    asked = time.perf_counter()
    status, body = _request(connection, "POST", f"/api/{path}", token, json.dumps({"files": files}).encode())
    while status == 202:
        if asked > until:
            raise TimeoutError
        time.sleep(max(0, asked + POLL_SECONDS - time.perf_counter()))
        asked = time.perf_counter()
        status, body = _request(connection, "GET", f"/api/attempts/{json.loads(body)['id']}", token)
    if status != 200 or ((result := json.loads(body)["result"])["held"] and not result["pending"]):
        raise SystemExit(f"{path} was answered with {status}: {body[:1000]!r}")
    return result


def _request(
    connection: http.client.HTTPConnection, method: str, path: str, token: str = "", body: bytes | None = None
) -> tuple[int, bytes]:
    connection.request(method, path, body, {"Authorization": f"Bearer {token}", "Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, response.read()
