"""Times each command on the built-in course, and `grade` on each form in which a class can come.

With `--against`, another version takes turns with this one, on the exercises that both have.
"""

import argparse
import json
import random
import shutil
import statistics
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import graders
import workload
import yaml

REPOSITORY = Path(__file__).resolve().parents[1]
CLASS_SIZE = 24
Rows = Iterator[tuple[str, float]]


@dataclass
class Version:
    """One `eigengrade`, with a folder and a cache of its own."""

    command: Path
    root: Path
    exercises: list[str]

    @property
    def chosen(self) -> list[str]:
        return [f"--exercise={each}" for each in self.exercises]

    def seconds(self, *arguments: object, within: str = ".", repeats: int = 1) -> float:
        graders.ENVIRONMENT["XDG_CACHE_HOME"] = str(self.root / "cache")
        times = []
        for _ in range(repeats):
            started = time.perf_counter()
            graders.run(self.command, *arguments, cwd=self.root / within, check=True)
            times.append(time.perf_counter() - started)
        return statistics.median(times)

    def grade(self, *arguments: object) -> float:
        with tempfile.TemporaryDirectory() as out:
            return self.seconds("grade", *arguments, "--out", Path(out, "out"))


def write_answers(folder: Path, remark: str) -> None:
    """The reference solutions, made different, since equal work is graded once."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in REPOSITORY.glob("solutions/*/*.*"):
        if path.stem == path.parent.name:
            (folder / path.name).write_bytes(path.read_bytes() + f"\n# {remark}\n".encode() * (path.suffix != ".csv"))


def write_mixed_class(folder: Path, exercises: list[str]) -> None:
    """Right solutions in several styles, and one in three from the tests' wrong ones, of which none hangs."""
    chance = random.Random(1)
    sets = sorted(REPOSITORY.glob("tests/course/wrong_*.yaml"))
    wrong = [each for path in sets for each in yaml.safe_load(path.read_bytes()) if "while True" not in each["code"]]
    for student in (folder / f"student{number}" for number in range(CLASS_SIZE)):
        student.mkdir(parents=True)
        for name in exercises:
            right = sorted(REPOSITORY.glob(f"solutions/{name}/**/*.py"))
            codes = [each["code"] for each in wrong if each["exercise"] == name]
            if not codes or chance.random() > 1 / 3:
                codes = [path.read_text("utf-8") for path in right]
            if codes:
                (student / f"{name}.py").write_text(f"{chance.choice(codes)}\nBY = {student.name!r}\n", "utf-8")


def workspace(version: Version) -> Rows:
    yield "--help", version.seconds("--help", repeats=15)
    yield "list", version.seconds("list", repeats=15)
    yield "show", version.seconds("show", "power_pca", repeats=9)
    yield "handout, first", version.seconds("handout", "work", *version.chosen)
    yield "handout, again", version.seconds("handout", "work", *version.chosen)
    write_answers(version.root / "solved", "solved")
    for path in (path for name in version.exercises for path in version.root.glob(f"solved/{name}.*")):
        shutil.copy(path, version.root / "work")
    yield "check, one NumPy exercise", version.seconds("check", "power_pca", within="work", repeats=5)
    yield "check, all", version.seconds("check", within="work")
    yield "pack", version.seconds("pack", within="work", repeats=5)


def sample_class(version: Version) -> Rows:
    shutil.copytree(REPOSITORY / "examples/class", version.root / "examples")
    yield "the sample class, first", version.grade("examples")
    yield "the sample class, again", statistics.median(version.grade("examples") for _ in range(3))


def further_students(version: Version) -> Rows:
    for size in (2, 12):
        for number in range(size):
            write_answers(version.root / f"class{size}/student{number}", str(number))
    _, small, large = (version.grade(f"class{size}", "--jobs", 1, *version.chosen) for size in (2, 2, 12))
    yield "each further student, one worker", (large - small) / 10


def mixed_class(version: Version) -> Rows:
    write_mixed_class(version.root / "mixed", version.exercises)
    yield f"{CLASS_SIZE} students, a third wrong, first", version.grade("mixed", *version.chosen)
    yield f"{CLASS_SIZE} students, a third wrong, again", version.grade("mixed", *version.chosen)


def forms_of_a_class(version: Version) -> Rows:
    root = version.root
    course = workload.write_course(root / "course", sklearn=False)
    codes = [(folder / "pca_lab.py").read_text() for folder in workload.write_class(root / "folders", 200, False)]
    with zipfile.ZipFile(root / "moodle.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number, code in enumerate(codes):
            cells = [{"cell_type": "code", "source": f"%%time\n{part}"} for part in code.split("\n\n\n")]
            notebook = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
            download.writestr(f"Student {number}_{number}_assignsubmission_file/Untitled.ipynb", notebook)
    version.grade("folders", "--course", course)  # which fills the cache
    for name, work in {"200 folders": "folders", "200 notebooks in a Moodle zip": "moodle.zip"}.items():
        yield name, statistics.median(version.grade(work, "--course", course) for _ in range(3))


PARTS = {each.__name__: each for each in (workspace, sample_class, further_students, mixed_class, forms_of_a_class)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="COMMAND", help="another version's `eigengrade`, to time too")
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    args = parser.parse_args()
    commands = [graders.OURS, *([args.against.absolute()] if args.against else [])]
    with tempfile.TemporaryDirectory() as folder:
        listed = graders.run(commands[-1], "list", cwd=Path(folder), check=True).split()
        exercises = [path.name for path in sorted(REPOSITORY.glob("solutions/*")) if path.name in listed]
        print(f"{len(exercises)} exercises. Seconds: this version" + ", the other, their ratio" * bool(args.against))
        for part in args.only:
            versions = [Version(each, Path(tempfile.mkdtemp(dir=folder)), exercises) for each in commands]
            for rows in zip(*map(PARTS[part], versions), strict=True):
                times = [taken for _, taken in rows]
                figures = [*times, *(times[0] / other for other in times[1:])]
                print(f"{rows[0][0]:<42}" + "".join(f"{each:8.2f}" for each in figures), flush=True)


if __name__ == "__main__":
    main()
