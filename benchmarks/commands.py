"""Times each command on the built-in course, and `grade` on each form in which a class can come."""

import json
import shutil
import statistics
import tempfile
import time
import zipfile
from pathlib import Path

import graders
import workload

REPOSITORY = Path(__file__).resolve().parents[1]


def seconds(*arguments: object, cwd: Path, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        graders.run(graders.OURS, *arguments, cwd=cwd, check=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def grade(work: Path, *options: object) -> float:
    with tempfile.TemporaryDirectory() as out:
        return seconds("grade", work, "--out", Path(out, "out"), *options, cwd=work.parent)


def write_answers(folder: Path, remark: str) -> None:
    """The reference solutions, made different, since equal work is graded once."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in REPOSITORY.glob("solutions/*/*.*"):
        if path.stem == path.parent.name:
            (folder / path.name).write_bytes(path.read_bytes() + f"\n# {remark}\n".encode() * (path.suffix != ".csv"))


def built_in_course(root: Path) -> dict[str, float]:
    times = {
        "--help": seconds("--help", cwd=root, repeats=15),
        "list": seconds("list", cwd=root, repeats=15),
        "show": seconds("show", "power_pca", cwd=root, repeats=9),
        "handout, first": seconds("handout", "work", cwd=root),
        "handout, again": seconds("handout", "work", cwd=root),
    }
    write_answers(root / "work", "solved")
    times["check, one NumPy exercise"] = seconds("check", "power_pca", cwd=root / "work", repeats=5)
    times["check, all 18"] = seconds("check", cwd=root / "work")
    times["pack"] = seconds("pack", cwd=root / "work", repeats=5)
    shutil.copytree(REPOSITORY / "examples/class", root / "examples")
    times["the sample class, first"], times["the sample class, again"] = (grade(root / "examples") for _ in range(2))
    for size in (2, 12):
        for number in range(size):
            write_answers(root / f"class{size}/student{number}", str(number))
    small, large = (grade(root / f"class{size}", "--jobs", 1) for size in (2, 12))
    times["all 18, each further student, one worker"] = (large - small) / 10
    return times


def forms_of_a_class(root: Path) -> dict[str, float]:
    course = workload.write_course(root / "course", sklearn=False)
    codes = [(folder / "pca_lab.py").read_text() for folder in workload.write_class(root / "folders", 200, False)]
    with zipfile.ZipFile(root / "moodle.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number, code in enumerate(codes):
            cells = [{"cell_type": "code", "source": f"%%time\n{part}"} for part in code.split("\n\n\n")]
            notebook = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
            download.writestr(f"Student {number}_{number}_assignsubmission_file/Untitled.ipynb", notebook)
    for number in range(10):
        (root / f"loops/student{number}").mkdir(parents=True)
        endless = (
            (REPOSITORY / "solutions/power_pca/power_pca.py").read_text().replace("for _ in range(STEPS)", "while 1")
        )
        (root / f"loops/student{number}/power_pca.py").write_text(f"{endless}# {number}\n")
    return {
        "200 folders": grade(root / "folders", "--course", course),
        "200 notebooks in a Moodle zip": grade(root / "moodle.zip", "--course", course),
        "10 endless loops in power_pca": grade(root / "loops", "--exercise", "power_pca"),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        graders.ENVIRONMENT["XDG_CACHE_HOME"] = f"{folder}/cache"
        for part in (built_in_course, forms_of_a_class):
            for name, taken in part(Path(folder)).items():
                print(f"{name:<42}{taken:7.2f} s", flush=True)


if __name__ == "__main__":
    main()
