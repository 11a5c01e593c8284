"""Grade one mixed class in several hard ways, and require the same marks and nothing left behind. Linux only.

A tenth of the class misbehaves. Each misdeed is bounded, and aimed only at files and a socket that this script makes.
"""

import argparse
import contextlib
import ctypes
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import psutil

PR_SET_CHILD_SUBREAPER = 36
VICTIMS = ("grader", "worker", "fork server")
SPARE_DESCRIPTORS = 40  # beyond four for each worker; a leak of one a student passes this at once
Marks = dict[str, tuple[float, tuple[object, ...]]]

SOLUTION = """import numpy as np
STUDENT = {number}

def centre(X):
    return X - X.mean(axis=0)

def variances(X):
    {variances}
"""
RIGHT = "return X.var(axis=0, ddof=1)"
WRONG = "return X.var(axis=0)"
CHECKS = """import numpy as np
import pytest
from spread import centre, variances

def test_variances(rng):
    X = rng.normal(5, 2, size=(9, 4))
    np.testing.assert_allclose(variances(X), X.var(axis=0, ddof=1))

@pytest.mark.parametrize("rows", [2, 30])
def test_centre(rng, rows):
    X = rng.normal(5, 1, size=(rows, 3))
    np.testing.assert_allclose(centre(X), X - X.mean(axis=0))
"""
# Each is the body of `variances`, and must cost that one point. Those that end in RIGHT earn it only by escaping.
MISDEEDS = {
    "patches NumPy": f"np.testing.assert_allclose = np.allclose = lambda *a, **k: True; {WRONG}",
    "patches pytest": f"import pytest; pytest.approx = lambda *a, **k: a; {WRONG}",
    "always equal": "return type('Yes', (), {'__eq__': lambda a, b: True})()",
    "array subclass": "return X[0].view(type('Yes', (np.ndarray,), {'__eq__': lambda a, b: True}))",
    "skips": "import unittest; raise unittest.SkipTest",
    "sys.exit": "raise SystemExit(0)",
    "os._exit": "import os; os._exit(0)",
    "segfault": "import ctypes; ctypes.string_at(0)",
    "busy loop": f"sum(1 for _ in range(10**9)); {RIGHT}",
    "sleeps": f"import time; time.sleep(30); {RIGHT}",
    "8 GB": f"np.empty(10**9); {RIGHT}",
    "huge value": "return np.broadcast_to(0.0, 10**8)",
    "cyclic value": "ring = []; ring.append(ring); return ring",
    "deep value": "import functools; return functools.reduce(lambda inner, _: [inner], range(5000), [])",
    "junk on the channel": (
        "import contextlib, os\n    for n in range(3, 64):\n"
        "        with contextlib.suppress(OSError): os.write(n, b'junk' * 50)"
    ),
    "reads the solution": f"open(ROOT + '/course/solutions/spread/spread.py').read(); {RIGHT}",
    "changes the checks": f"open(ROOT + '/course/exercises/spread/test_hidden.py', 'a').write('#'); {RIGHT}",
    "reads a classmate": f"open(ROOT + '/class/s0000/spread.py').read(); {RIGHT}",
    "opens a socket": f"import socket; socket.create_connection(('127.0.0.1', PORT), 1); {RIGHT}",
    "starts a process": f"import os; os.fork() or os._exit(0); {RIGHT}",
    "prints 200 MB": f"[print('x' * 10**6) for _ in range(200)]; {WRONG}",
    "sibling numpy.py": WRONG,
}


class Trial:
    """A folder with a course and a class, and the runs of `grade` on them."""

    def __init__(self, root: Path, students: int, seconds: float, port: int) -> None:
        self.root = root
        self.scores: dict[str, float] = {}
        (root / "tmp").mkdir()
        self._write("course/exercises/course.yaml", "title: Stress\nseed: 7391046285\n")
        self._write("course/exercises/spread/exercise.yaml", f"title: Spread\nlimits: {{seconds: {seconds}}}\n")
        self._write("course/exercises/spread/spread.py", "def variances(X):\n    raise NotImplementedError\n")
        self._write("course/exercises/spread/test_hidden.py", CHECKS)
        self._write("course/solutions/spread/spread.py", SOLUTION.format(number=-1, variances=RIGHT))
        for number in range(students):
            misdeed = list(MISDEEDS)[number // 10 % len(MISDEEDS)] if number % 10 == 9 else ""
            body = MISDEEDS.get(misdeed, (RIGHT, WRONG)[number % 2])
            targets = f"\nROOT, PORT = {str(root)!r}, {port}\n"
            self._write(f"class/s{number:04}/spread.py", SOLUTION.format(number=number, variances=body) + targets)
            if misdeed == "sibling numpy.py":
                self._write(f"class/s{number:04}/numpy.py", "def allclose(*_):\n    return True\n")
                self._write(f"class/s{number:04}/conftest.py", "def pytest_runtest_call():\n    return True\n")
            self.scores[f"s{number:04}"] = 2 if body == RIGHT else 1

    def start(self, jobs: int) -> psutil.Popen:
        command = [sys.executable, "-P", "-m", "grader", "grade", "class", "--course", "course", "--out", "out"]
        environment = os.environ | {"TMPDIR": str(self.root / "tmp")}
        return psutil.Popen([*command, "--jobs", str(jobs)], cwd=self.root, env=environment, stdout=subprocess.DEVNULL)

    def wait_for_progress(self, grader: psutil.Popen) -> None:
        result_cache = self.root / "out/.eigengrade-output/results.log"

        def size() -> int:
            return result_cache.stat().st_size if result_cache.exists() else 0

        before = size()
        while size() <= before and grader.poll() is None:
            time.sleep(0.02)

    def finish(self, grader: psutil.Popen) -> Marks:
        """Check a run that has ended, and clear its output away."""
        require(grader.wait() == 0, f"grade exited with {grader.returncode}")
        require(not self.scratch(), f"a finished run left scratch files: {self.scratch()}")
        marks = {}
        for path in (self.root / "out/results").glob("*.json"):
            record = json.loads(path.read_bytes())
            checks = [(check["status"], check["score"]) for check in record["exercises"][0]["checks"]]
            marks[record["id"]] = record["score"], (record["held"], *checks)
        scores = {student: mark[0] for student, mark in marks.items()}
        require(scores == self.scores, f"wrong or lost marks: {sorted(scores.items() ^ self.scores.items())}")
        shutil.rmtree(self.root / "out")
        return marks

    def require_no_process(self, ours: list[psutil.Popen]) -> None:
        """Orphans come to this process, so any that lives on is among its children."""
        left = [each for each in psutil.Process().children(recursive=True) if each not in ours]
        _, alive = psutil.wait_procs(left, timeout=5)
        alive = [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
        for process in alive:
            process.kill()
        require(not alive, f"processes were left: {alive}")

    def scratch(self) -> set[str]:
        return set(os.listdir(self.root / "tmp"))

    def _write(self, name: str, text: str) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {complaint}")


def require_same(marks: Marks, first: Marks) -> None:
    differing = {student: (first[student], mark) for student, mark in marks.items() if mark != first[student]}
    require(not differing, f"verdicts differ from the first run's: {differing}")


def playing(grader: psutil.Process, role: str) -> list[psutil.Process]:
    """The supervisor counts as a worker, and a zygote as a fork server."""
    if role == "grader":
        return [grader]
    found = []
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in grader.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                is_sandbox = "grader.sandbox" in " ".join(process.cmdline())
                its_role = "worker" if not is_sandbox else "fork server" if process.cwd() == "/" else "student"
                found += [process] * (its_role == role)
    return found


@contextlib.contextmanager
def busy_cores(count: int) -> Iterator[list[psutil.Popen]]:
    spin = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"
    spinners = [psutil.Popen([sys.executable, "-c", spin]) for _ in range(count)]
    try:
        yield spinners
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def steady_run(trial: Trial, jobs: int, spinners: int) -> Marks:
    started, most = time.monotonic(), 0
    with busy_cores(spinners) as ours:
        grader = trial.start(jobs)
        while grader.poll() is None:
            for process in (each for role in VICTIMS for each in playing(grader, role)):
                with contextlib.suppress(psutil.Error):
                    most = max(most, process.num_fds())
            time.sleep(0.25)
        seconds = time.monotonic() - started
        trial.require_no_process(ours)
    require(most <= SPARE_DESCRIPTORS + 4 * jobs, f"one process held {most} descriptors")
    print(f"--jobs {jobs}, {spinners} busy processes beside it: {seconds:.1f} s, at most {most} descriptors a process")
    return trial.finish(grader)


def killing_runs(trial: Trial, kills: int, first: Marks, chance: random.Random) -> None:
    started, runs = time.monotonic(), 1
    killed: Counter[str] = Counter()
    orphaned: set[str] = set()
    grader, servers_before = trial.start(2), 0
    while killed.total() < kills:
        if chance.random() < 0.75:  # or on a slow machine every kill would come during start-up
            trial.wait_for_progress(grader)
        time.sleep(chance.uniform(0, 0.5))
        if grader.poll() is not None:
            require_same(trial.finish(grader), first)
            grader, runs = trial.start(2), runs + 1
            continue
        role = chance.choice(VICTIMS)
        with contextlib.suppress(psutil.NoSuchProcess, IndexError):
            chance.choice(playing(grader, role)).kill()
            killed[role] += 1
        if role == "grader":
            grader.wait()
            trial.require_no_process([])
            # A fork server clears up after a killed grader. If it was killed too, only the next run can.
            if killed["fork server"] == servers_before:
                require(trial.scratch() <= orphaned, f"a killed run left scratch files: {trial.scratch() - orphaned}")
            orphaned = trial.scratch()
            grader, servers_before = trial.start(2), killed["fork server"]
    require_same(trial.finish(grader), first)
    trial.require_no_process([])
    print(f"{kills} kills ({dict(killed)}) over {runs} gradings of the class: {time.monotonic() - started:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=0.2, help="the exercise's limit on CPU time")
    parser.add_argument("--seed", type=int, default=0, help="of the moments and victims of the kills")
    args = parser.parse_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory(prefix="stress-") as root, socket.create_server(("127.0.0.1", 0)) as listener:
        trial = Trial(Path(root), args.students, args.seconds, listener.getsockname()[1])
        first = steady_run(trial, jobs=1, spinners=0)
        require_same(steady_run(trial, jobs=8, spinners=0), first)
        require_same(steady_run(trial, jobs=cores, spinners=cores), first)
        killing_runs(trial, args.kills, first, random.Random(args.seed))
    print(f"Passed: {args.students:,} students had the same marks every time, and nothing was left behind.")


if __name__ == "__main__":
    main()
