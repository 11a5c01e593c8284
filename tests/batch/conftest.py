"""A small class, graded once. Each test gets a copy, so that most of its runs only reuse results."""

import csv
import shutil

import pytest
from harness import DIVIDES_BY_N, RIGHT, STUB, eigengrade, small_course, write

# A check that lets the tests see what is graded, and end the grader's own processes at a chosen student.
# It opens nothing to read, or its results would never be reused.
TRIPWIRE = '''
    import itertools, os, signal
    from pathlib import Path
    import psutil
    import spread

    def test_tripwire():
        """The module is there."""
        name = spread.name()
        trips = Path(os.path.expandvars("$TRIPS"))
        with open(trips / "graded", "a") as log:
            print(name, os.getpid(), file=log)
        leader = psutil.Process(os.getpgid(0))
        victims = {"checks": os.getpid(), "worker": os.getppid(), "supervisor": leader.pid, "grader": leader.ppid()}
        for victim, how, often in itertools.product(victims, ["SIGKILL", "SIGINT"], ["once", "always"]):
            if (trip := trips / f"{name}.{victim}.{how}.{often}").exists():
                if often == "once":
                    trip.unlink()
                os.kill(victims[victim], getattr(signal, how))
                signal.pause()
    '''


class Desk:
    """A teacher's folder with `course`, `class` and `out` in it."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"

    def write(self, files):
        write(self.folder, files)

    def grade(self, *options, path="class", out="out", jobs=1, code=0):
        arguments = ["grade", path, "--course", "course", "--out", out, "--jobs", jobs, *options]
        done = eigengrade(*arguments, cwd=self.folder, env={"TRIPS": str(self.folder)}, code=code)
        return done.stdout + done.stderr

    def rows(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def scores(self):
        return {row["id"]: row["score"] for row in self.rows()}

    def files(self, out="out"):
        """Everything that the teacher sees in the output folder."""
        folder = self.folder / out
        paths = [path for path in folder.rglob("*") if path.is_file() and ".eigengrade-output" not in path.parts]
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    def graded(self):
        """With the tripwire: the name and worker of each submission that was graded since the last call."""
        log = self.folder / "graded"
        lines = [line.split() for line in log.read_text().splitlines()] if log.exists() else []
        log.unlink(missing_ok=True)
        return [(name, int(worker)) for name, worker in lines if name.startswith("s")]


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("first"))
    small_course(desk.folder / "course")
    desk.write({"class/ana/spread.py": RIGHT, "class/bo/spread.py": DIVIDES_BY_N, "class/cy/spread.py": STUB})
    desk.grade()
    return desk


@pytest.fixture
def desk(first_run, tmp_path):
    """ana has 4 of 4, bo 2 and cy 0."""
    return Desk(shutil.copytree(first_run.folder, tmp_path / "desk"))


@pytest.fixture(scope="session")
def first_wired_run(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("wired"))
    named = "\n\ndef name():\n    return {!r}\n".format
    small_course(
        desk.folder / "course",
        {"exercises/spread/test_public.py": TRIPWIRE, "solutions/spread/spread.py": RIGHT + named("reference")},
    )
    desk.write({f"class/s{n:02}/spread.py": (RIGHT, DIVIDES_BY_N)[n % 2] + named(f"s{n:02}") for n in range(12)})
    desk.grade(out="undisturbed")
    desk.graded()
    return desk


@pytest.fixture
def wired(first_wired_run, tmp_path):
    """Twelve students, a course with the tripwire, and the output of an `undisturbed` run."""
    return Desk(shutil.copytree(first_wired_run.folder, tmp_path / "desk"))
