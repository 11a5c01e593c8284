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


def whole_class(root: Path, args: argparse.Namespace, sklearn: bool) -> None:
    course = workload.write_course(root / "course", sklearn)
    students = workload.write_class(root / "class", args.students, sklearn)
    runs = [timed(graders.eigengrade, course, students, args.tools) for _ in range(args.repeats)]
    ours, verdicts = statistics.median(seconds for seconds, _ in runs), runs[0][1]
    print(f"\n{len(students)} submissions, 8 NumPy checks" + " and 3 scikit-learn checks" * sklearn)
    print(f"  {'eigengrade':<11}{ours:8.2f} s {len(students) / ours:7.1f} a second")
    peers = {"floor": (graders.floor, students), "pytest": (graders.pytest, students[: args.pytest_sample])}
    peers |= {name: (peer, students[: args.sample]) for name, peer in OPTIONAL.items() if (args.tools / name).exists()}
    for name, (peer, sample) in peers.items():
        seconds, theirs = timed(peer, course, sample, args.tools)
        if theirs != {folder.name: verdicts[folder.name] for folder in sample}:
            raise SystemExit(f"{name} and eigengrade disagree: {theirs}")
        scaled = seconds * len(students) / len(sample)
        method = f" (from {len(sample)} submissions)" * (len(sample) < len(students))
        print(
            f"  {name:<11}{scaled:8.2f} s {len(sample) / seconds:7.1f} a second {scaled / ours:6.2f} × our time{method}"
        )


def one_student(root: Path, args: argparse.Namespace) -> None:
    course = workload.write_course(root / "course", sklearn=False)
    students = workload.write_class(root / "class", 1, sklearn=False)
    pairs = [
        [timed(grader, course, students, args.tools) for grader in (graders.eigengrade, graders.pytest)]
        for _ in range(15)
    ]
    assert all(ours[1] == theirs[1] for ours, theirs in pairs)
    ours, theirs = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    save = statistics.median(saves(root, course, (students[0] / "pca_lab.py").read_text()))
    print("\nOne wrong submission (medians of 15)")
    print(f"  pytest             {theirs:6.3f} s")
    print(f"  grade, cold        {ours:6.3f} s  pytest takes {theirs / ours:.2f} × our time")
    print(f"  check --watch      {save:6.3f} s  pytest takes {theirs / save:.2f} × our time")


def saves(root: Path, course: Path, code: str) -> list[float]:
    """The time from each save to the last line of its answer, with all eight checks public."""
    hidden = course / "exercises/pca_lab/test_hidden.py"
    hidden.rename(hidden.with_name("test_public.py"))
    graders.run(graders.OURS, "handout", root / "workspace", "--course", course, check=True)
    command = [graders.OURS, "check", "--watch"]
    with subprocess.Popen(
        command, cwd=root / "workspace", env=graders.ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as watcher:
        assert watcher.stdout
        seconds = []
        for number in range(16):
            if number:
                time.sleep(0.3)
            started = time.perf_counter()
            if number:
                (root / "workspace/pca_lab.py").write_text(f"{code}# save {number}\n")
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
    parser.add_argument("--repeats", type=int, default=3, help="our time is the median of this many runs")
    parser.add_argument("--pytest-sample", type=int, help="submissions that pytest grades; default: all")
    parser.add_argument("--sample", type=int, default=20, help="submissions that each optional peer grades")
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
