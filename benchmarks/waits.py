"""What students who wait, or loop for ever, cost: themselves, the rest of a batch, and the others on a site."""

import argparse
import contextlib
import csv
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import commands
import graders
import psutil
import served
import workload

from grader import Grader
from grader.course.loading import load_course
from grader.files import shipped

WAITS = {"sleeps": "import time; time.sleep(1000)", "blocks": "import threading; threading.Event().wait()"}
STUDENTS, LOOPERS = 200, 10
LOOPING_CASES = 5  # of the benchmark's checks, those that reach `power_iteration`
HAND_IN_SECONDS = 20  # over which the class hands in on the site
SAMPLE_SECONDS = 0.2
_HEADER = re.compile(r"^def .*?:\n", re.MULTILINE | re.DOTALL)


def write_waiter(folder: Path, statement: str) -> None:
    """The reference solutions of the built-in course, with this statement first in every function."""
    commands.write_answers(folder, "waits")
    for path in folder.glob("*.yaml"):  # the site takes typed answers only under the student's own name
        path.write_text(re.sub(r"(?m)^student:.*", "student: ana", path.read_text("utf-8")), "utf-8")
    for path in folder.glob("*.py"):
        if (commands.REPOSITORY / "solutions" / path.stem).is_dir():
            path.write_text(_HEADER.sub(rf"\g<0>    {statement}\n", path.read_text("utf-8")), "utf-8")


def files_of(folder: Path, exercise: str) -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in folder.glob(f"{exercise}.*") if path.suffix != ".ipynb"}


def seconds_of(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def by_grade(root: Path, statement: str, command: Path = graders.OURS) -> float:
    write_waiter(root / "class/ana", statement)
    return seconds_of(lambda: graders.run(command, "grade", "class", "--out", "out", "--jobs", 1, cwd=root, check=True))


def by_check(root: Path, statement: str) -> float:
    graders.run(graders.OURS, "handout", root / "work", check=True)
    write_waiter(root / "work", statement)
    return seconds_of(lambda: graders.run(graders.OURS, "check", cwd=root / "work"))


def by_api(root: Path, statement: str) -> float:
    def grade_all() -> None:
        with Grader(jobs=1) as grader:
            for exercise in grader.course.exercises:
                grader.grade(exercise, files_of(root, exercise))

    write_waiter(root, statement)
    return seconds_of(grade_all)


def by_site(root: Path, statement: str) -> float:
    def hand_in_all() -> None:
        for name, assignment in load_course(shipped("builtin")).assignments.items():
            for exercise in assignment.points:
                with site.connection() as connection:
                    served.send(connection, token, f"{name}/{exercise}/hand-in", files_of(root / "ana", exercise))

    write_waiter(root / "ana", statement)
    with served.serving(shipped("builtin"), root) as site:
        [token] = site.invite(["ana"])
        return seconds_of(hand_in_all)


WAYS = {"grade": by_grade, "check": by_check, "api": by_api, "site": by_site}


def one_who_waits(root: Path, ways: Collection[str], kinds: Collection[str]) -> None:
    print("One student who waits in every function, on the whole course, one exercise after another")
    for way in ways:
        for kind in kinds:
            taken = WAYS[way](root / f"{way}-{kind}", WAITS[kind])
            print(f"  {f'{kind}, by {way}':<30}{taken:7.1f} s", flush=True)


def write_loops(root: Path, looping: Collection[int], seconds: float) -> tuple[Path, list[Path]]:
    """A course and its class, in which the students at these places loop for `seconds` each."""
    course = workload.write_course(root / "course", sklearn=False)
    with (course / "exercises/pca_lab/exercise.yaml").open("a") as spec:
        spec.write(f"limits: {{seconds: {seconds / LOOPING_CASES}}}\n")
    students = workload.write_class(root / "class", STUDENTS, sklearn=False)
    for path in (students[place] / "pca_lab.py" for place in looping):
        path.write_text(re.sub(r"for _ in range\(\d+\)", "while True", path.read_text()))
    return course, students


def runnable(command: psutil.Process) -> int:
    """How many of a command's processes have a core or want one. Unlike CPU time, that holds on a busy machine."""
    count = 0
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in (command, *command.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                count += process.status() == psutil.STATUS_RUNNING
    return count


def loops_in_a_batch(root: Path, looping: Collection[int], seconds: float) -> str:
    course, _ = write_loops(root, looping, seconds)
    arguments = [graders.OURS, "grade", "class", "--out", "out", "--course", course, "--jobs", graders.WORKERS]
    started, busy = time.perf_counter(), []
    with psutil.Popen(list(map(str, arguments)), cwd=root, env=graders.ENVIRONMENT, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            busy.append(min(runnable(run), graders.WORKERS) / graders.WORKERS)
            time.sleep(SAMPLE_SECONDS)
    taken = time.perf_counter() - started
    with (root / "out/grades.csv").open(encoding="utf-8-sig") as grades:
        if len(list(csv.DictReader(grades))) != STUDENTS:
            raise SystemExit("The batch did not grade every student.")
    return f"{taken:7.1f} s, and {statistics.mean(busy):.0%} of the cores had work"


def loops_on_the_site(root: Path, looping: Collection[int], seconds: float) -> str:
    def hand_in(place: int) -> float:
        due = started + HAND_IN_SECONDS * place / STUDENTS
        time.sleep(max(0, due - time.perf_counter()))
        until = started + HAND_IN_SECONDS if place in looping else float("inf")
        with site.connection() as connection, contextlib.suppress(TimeoutError):
            served.send(connection, tokens[place], "lab/pca_lab/hand-in", files_of(students[place], "pca_lab"), until)
        return time.perf_counter() - due

    course, students = write_loops(root, looping, seconds)
    with (course / "exercises/course.yaml").open("a") as settings:
        settings.write("assignments:\n  lab: {exercises: [pca_lab], opens: 2020-01-01 00:00Z}\n")
    with served.serving(course, root) as site, ThreadPoolExecutor(STUDENTS) as pool:
        tokens = site.invite([each.name for each in students])
        started = time.perf_counter()
        waits = [wait for place, wait in enumerate(pool.map(hand_in, range(STUDENTS))) if place not in looping]
    median, nearly_all = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
    return f"the others wait {median:.2f} s; 95% at most {nearly_all:.2f} s, and all at most {max(waits):.2f} s"


def class_with_loops(root: Path, ways: Collection[str], versions: dict[str, Path], seconds: float) -> None:
    print(f"A class of {STUDENTS}, in which {LOOPERS} loop for {seconds:g} s each, on {graders.WORKERS} workers")
    scattered = random.Random(0).sample(range(STUDENTS), LOOPERS)
    together = range(STUDENTS // 2, STUDENTS // 2 + LOOPERS)  # as one student's several exercises are
    rows = [
        ("grade", "scattered", loops_in_a_batch, scattered),
        ("grade", "side by side", loops_in_a_batch, together),
        ("site", "no loops", loops_on_the_site, ()),
        ("site", "scattered", loops_on_the_site, scattered),
    ]
    for way, name, measure, looping in rows:
        timed = versions if way == "grade" else {"this": versions["this"]}  # the other may have no site
        for version, command in timed.items() if way in ways else ():
            graders.OURS = command
            found = measure(Path(tempfile.mkdtemp(dir=root)), looping, seconds)
            print(f"  {f'{way}, {name}, {version}':<30}{found}", flush=True)
    graders.OURS = versions["this"]


def main() -> None:
    parts = [*WAITS, "loops"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="COMMAND", help="another version's `eigengrade`, to time too")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--by", nargs="+", choices=list(WAYS), default=list(WAYS), help="the ways in to time")
    parser.add_argument("--loop-seconds", type=float, default=6, help="what each endless loop costs")
    args = parser.parse_args()
    versions = {"this": graders.OURS} | ({"other": args.against.absolute()} if args.against else {})
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as aside:
        root = Path(folder)
        os.environ["XDG_CACHE_HOME"] = graders.ENVIRONMENT["XDG_CACHE_HOME"] = f"{folder}/cache"  # empty at first
        other = None
        if args.against and "sleeps" in args.only:  # it takes long but little CPU time, so it goes on beside the rest
            other = aside.submit(by_grade, root / "other", WAITS["sleeps"], versions["other"])
        if kinds := [kind for kind in WAITS if kind in args.only]:
            one_who_waits(root, args.by, kinds)
        if "loops" in args.only:
            class_with_loops(root, args.by, versions, args.loop_seconds)
        if other:
            print(f"The other version's student who sleeps, by grade: {other.result():.1f} s")


if __name__ == "__main__":
    main()
