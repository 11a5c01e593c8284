"""Each grader, run as its users would, on the same checks. Each returns, by student, the checks that passed."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

Verdicts = dict[str, set[str]]
WORKERS = 2
# The peers get one BLAS thread, as we do, and pytest loads no plugin that happens to be installed.
ENVIRONMENT = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)  # everyone may keep compiled modules, as on a user's machine
OURS = Path(sys.executable).with_name("eigengrade")


@dataclass
class Job:
    course: Path
    students: list[Path]
    scratch: Path
    tools: Path  # the bin folder that holds the optional peers

    @property
    def checks(self) -> Path:
        return self.course / "exercises/pca_lab/test_hidden.py"

    @property
    def names(self) -> list[str]:
        return re.findall(r"^def (test_\w+)", self.checks.read_text(), re.MULTILINE)


def run(*command: object, cwd: Path | None = None, check: bool = False, path: str = "") -> str:
    environment = ENVIRONMENT | ({"PYTHONPATH": path} if path else {})
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    if check and done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def _each(job: Job, grade: Callable[[Path], set[str]]) -> Verdicts:
    with ThreadPoolExecutor(WORKERS) as pool:
        return dict(zip((folder.name for folder in job.students), pool.map(grade, job.students), strict=True))


def eigengrade(job: Job) -> Callable[[], Verdicts]:
    out = job.scratch / "out"
    run(OURS, "grade", job.students[0].parent, "--out", out, "--course", job.course, "--jobs", WORKERS, check=True)

    def verdicts() -> Verdicts:
        found = {path.stem: passed_checks(path) for path in out.glob("results/*.json")}
        assert len(list(out.glob("feedback/*.html"))) == len(found)
        return found

    return verdicts


def passed_checks(record: Path) -> set[str]:
    [result] = json.loads(record.read_bytes())["exercises"]
    assert bool(result["mistakes"]) == (result["score"] < result["max_score"])
    return {check["id"] for check in result["checks"] if check["status"] == "passed"}


def pytest(job: Job) -> Callable[[], Verdicts]:
    checks = shutil.copy(job.checks, job.scratch)

    def grade(folder: Path) -> set[str]:
        options = ["-q", "-rp", "--tb=no", "-p", "no:cacheprovider", "-c", os.devnull, "--rootdir", job.scratch]
        output = run(sys.executable, "-m", "pytest", *options, checks, cwd=folder)
        return set(re.findall(r"^PASSED \S*::(\w+)", output, re.MULTILINE))

    return _each(job, grade).copy


def floor(job: Job, *options: str) -> Callable[[], Verdicts]:
    """The checks alone: no pytest session, isolation or reports."""
    shares = [job.students[worker::WORKERS] for worker in range(WORKERS)]
    command = [sys.executable, Path(__file__).with_name("floor.py"), *options, job.checks]
    with ThreadPoolExecutor(WORKERS) as pool:
        outputs = list(pool.map(lambda share: run(*command, *share, check=True), shares))
    return lambda: {name: set(passed) for name, *passed in map(str.split, "".join(outputs).splitlines())}


def forked_floor(job: Job) -> Callable[[], Verdicts]:
    """The floor, with a process for each student."""
    return floor(job, "--fork")


def check50(job: Job) -> Callable[[], Verdicts]:
    suite = job.scratch / "suite"
    suite.mkdir()
    shutil.copy(job.checks, suite)
    (suite / ".cs50.yml").write_text("check50: true\n")
    (suite / "__init__.py").write_text(
        "import os, sys\nimport check50\nsys.path.append(os.path.dirname(__file__))\n"
        + "".join(
            f'''
@check50.check()
def {name}():
    """{name}"""
    sys.path.insert(0, os.getcwd())
    import test_hidden
    try:
        test_hidden.{name}()
    except AssertionError as error:
        raise check50.Failure(str(error))
'''
            for name in job.names
        )
        # Imported once, before check50 forks for each check, which is the fastest way to use it.
        + "import numpy, pytest\n"
        + "import sklearn.decomposition, sklearn.linear_model, sklearn.pipeline\n" * (len(job.names) > 8)
    )

    def grade(folder: Path) -> set[str]:
        output = run(job.tools / "check50", "--dev", suite, "-o", "json", cwd=folder)
        return {each["name"] for each in json.loads(output[output.index("{") :])["results"] if each["passed"]}

    return _each(job, grade).copy


def otter(job: Job) -> Callable[[], Verdicts]:
    tests = job.scratch / "tests"
    tests.mkdir()
    shutil.copy(job.checks, job.scratch)
    for name in job.names:
        (tests / f"{name}.py").write_text(
            f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n\n"
            f"@test_case(points=1)\ndef case(env):\n    import test_hidden\n    test_hidden.{name}()\n"
        )

    def grade(folder: Path) -> set[str]:
        output = run(
            job.tools / "otter", "check", "pca_lab.py", "-t", tests, cwd=folder, path=f"{job.scratch}:{folder}"
        )
        passed = re.findall(r"(test_\w+) results: All test cases passed", output)
        return set(job.names if "All tests passed" in output else passed)

    return _each(job, grade).copy


def nbgrader(job: Job) -> Callable[[], Verdicts]:
    def notebook(code: str) -> str:
        cells = [("answer", f"%%writefile pca_lab.py\n{code}", {"solution": True})]
        cells += [("checks", "import sys\nsys.path.insert(0, '.')\n" + job.checks.read_text(), {"locked": True})]
        cells += [(name, f"{name}()", {"grade": True, "locked": True, "points": 1}) for name in job.names]
        defaults = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
        empty = {"cell_type": "code", "outputs": [], "execution_count": None}
        listed = [
            empty | {"id": name, "source": source, "metadata": {"nbgrader": defaults | kind | {"grade_id": name}}}
            for name, source, kind in cells
        ]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": kernel, "cells": listed})

    def grade_share(worker: int) -> Verdicts:
        root = job.scratch / f"course{worker}"
        (root / "source/lab").mkdir(parents=True)
        (root / "source/lab/lab.ipynb").write_text(notebook("pass"))
        run(job.tools / "nbgrader", "generate_assignment", "lab", cwd=root, check=True)
        for folder in job.students[worker::WORKERS]:
            released = json.loads((root / "release/lab/lab.ipynb").read_text())
            released["cells"][0]["source"] = "%%writefile pca_lab.py\n" + (folder / "pca_lab.py").read_text()
            (root / "submitted" / folder.name / "lab").mkdir(parents=True)
            (root / "submitted" / folder.name / "lab/lab.ipynb").write_text(json.dumps(released))
        run(job.tools / "nbgrader", "autograde", "lab", cwd=root, check=True)
        rows = sqlite3.connect(root / "gradebook.db").execute(
            "select a.student_id, c.name from grade g join base_cell c on c.id = g.cell_id "
            "join submitted_notebook n on n.id = g.notebook_id join submitted_assignment a on a.id = n.assignment_id "
            "where g.auto_score > 0"
        )
        verdicts: Verdicts = {}
        for student, name in rows:
            verdicts.setdefault(student, set()).add(name)
        return verdicts

    with ThreadPoolExecutor(WORKERS) as pool:
        shares = list(pool.map(grade_share, range(WORKERS)))
    return lambda: {student: passed for share in shares for student, passed in share.items()}
