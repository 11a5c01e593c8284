"""Eigengrade beside its peers, in one run: the same checks, the same verdicts, two workers each.

Our side has the sandbox, diagnosis and reports on, and reuses no earlier result.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import graders
import workload
from graders import Job, Verdicts

Grader = Callable[[Job], Callable[[], Verdicts]]
ROUNDS = 5
OPTIONAL = {"check50": graders.check50, "otter": graders.otter, "nbgrader": graders.nbgrader}


def timed(grader: Grader, course: Path, students: list[Path], tools: Path) -> tuple[float, Verdicts]:
    with tempfile.TemporaryDirectory() as scratch:
        started = time.perf_counter()
        verdicts = grader(Job(course, students, Path(scratch), tools))
        seconds = time.perf_counter() - started
        found = verdicts()
    for folder in students:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
    return seconds, found


def first_time(course: Path) -> Path:
    """A new seed, so that the known mistakes are run again too."""
    (course / "exercises/course.yaml").write_text(f"title: Benchmark\nseed: {time.time_ns()}\n")
    return course


def whole_class(root: Path, args: argparse.Namespace, sklearn: bool) -> None:
    course = workload.write_course(root / "course", sklearn)
    students = workload.write_class(root / "class", args.students, sklearn)
    _, verdicts = timed(graders.eigengrade, course, students, args.tools)
    floors = {"floor": graders.floor, "forked floor": graders.forked_floor}
    peers = {"pytest": (graders.pytest, students[: args.pytest_sample])}
    peers |= {name: (peer, students[: args.sample]) for name, peer in OPTIONAL.items() if (args.tools / name).exists()}
    seconds = dict.fromkeys(["eigengrade", *floors, *peers], 0.0)

    def time_checked(name: str, grader: Grader, share: list[Path]) -> float:
        taken, theirs = timed(grader, first_time(course), share, args.tools)
        if theirs != {folder.name: verdicts[folder.name] for folder in share}:
            raise SystemExit(f"{name} and eigengrade disagree: {theirs}")
        return taken

    def run_peer(name: str, share: slice) -> None:
        grader, sample = peers[name]
        seconds[name] += time_checked(name, grader, sample[share]) * len(students) / len(sample)

    # The fastest peers take turns with us, a share each round, so that a slow spell of the machine hits all alike.
    in_turns = [name for name in ("pytest", "check50") if name in peers]
    for turn in range(ROUNDS):
        for name, grader in {"eigengrade": graders.eigengrade, **floors}.items():
            seconds[name] += time_checked(name, grader, students) / ROUNDS
        for name in in_turns:
            run_peer(name, slice(turn, None, ROUNDS))
    for name in peers.keys() - set(in_turns):
        run_peer(name, slice(None))

    print(f"\n{len(students)} submissions, 8 NumPy checks" + " and 3 scikit-learn checks" * sklearn)
    for name, taken in seconds.items():
        sample = len(peers[name][1]) if name in peers else len(students)
        ratio = f"{taken / seconds['eigengrade']:7.2f} × our time" + f" (from {sample})" * (sample < len(students))
        print(f"  {name:<13}{taken:8.2f} s {len(students) / taken:7.1f} a second {ratio}", flush=True)


def one_student(root: Path, args: argparse.Namespace) -> None:
    course = workload.write_course(root / "course", sklearn=False)
    students = workload.write_class(root / "class", 1, sklearn=False)
    work = workspace(root, students[0])
    order = {
        "grade, new course": graders.eigengrade,
        "grade": graders.eigengrade,
        "check": lambda _: check(work),
        "pytest": graders.pytest,
    }
    runs: dict[str, list[float]] = {name: [] for name in order}
    for _ in range(21):
        first_time(course)
        results = {name: timed(grader, course, students, args.tools) for name, grader in order.items()}
        assert results["grade"][1] == results["check"][1] == results["pytest"][1]
        for name, (seconds, _) in results.items():
            runs[name].append(seconds)
    runs["check --watch"] = saves(work)
    medians = {name: statistics.median(seconds) for name, seconds in runs.items()}
    print("\nOne wrong submission (medians)")
    for name, seconds in medians.items():
        print(f"  {name:<19}{seconds:6.3f} s  pytest takes {medians['pytest'] / seconds:5.2f} × this")


def workspace(root: Path, student: Path) -> Path:
    """A handout in which all eight checks are public, with this student's work in it."""
    course = workload.write_course(root / "public", sklearn=False)
    hidden = course / "exercises/pca_lab/test_hidden.py"
    hidden.rename(hidden.with_name("test_public.py"))
    graders.run(graders.OURS, "handout", folder := root / student.name, "--course", course, check=True)
    shutil.copy(student / "pca_lab.py", folder)
    return folder


def check(folder: Path) -> Callable[[], Verdicts]:
    record = folder.with_suffix(".json")
    graders.run(graders.OURS, "check", "--json", record, cwd=folder)
    return lambda: {folder.name: graders.passed_checks(record)}


def saves(folder: Path) -> list[float]:
    """The time from each save to the last line of its answer."""
    code = (folder / "pca_lab.py").read_text()
    command = [graders.OURS, "check", "--watch"]
    with subprocess.Popen(command, cwd=folder, env=graders.ENVIRONMENT, stdout=subprocess.PIPE, text=True) as watcher:
        assert watcher.stdout
        seconds = []
        for number in range(16):
            if number:
                time.sleep(0.3)
            started = time.perf_counter()
            if number:
                (folder / "pca_lab.py").write_text(f"{code}# save {number}\n")
            next(line for line in watcher.stdout if line.startswith("Watching"))
            seconds.append(time.perf_counter() - started)
        watcher.terminate()
    return seconds[1:]


def main() -> None:
    rows = {
        "numpy": lambda root: whole_class(root, args, sklearn=False),
        "sklearn": lambda root: whole_class(root, args, sklearn=True),
        "one": lambda root: one_student(root, args),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}; default: all")
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--pytest-sample", type=int, help="submissions that pytest grades; default: all")
    parser.add_argument("--sample", type=int, default=10, help="submissions that each optional peer grades")
    parser.add_argument(
        "--tools", type=Path, default=Path(sys.executable).parent, help="a bin folder with check50, otter or nbgrader"
    )
    args = parser.parse_args()
    graders.ENVIRONMENT["PATH"] = f"{args.tools}{os.pathsep}{os.environ['PATH']}"
    for name in args.rows or rows:
        with tempfile.TemporaryDirectory() as root:
            rows[name](Path(root))


if __name__ == "__main__":
    main()
