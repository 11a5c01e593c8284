"""Run the real command on courses and classes that a test makes."""

import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]


def eigengrade(*arguments, cwd=None, env=None, code=0):
    """Run the command, check its exit code, and return the finished process."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", "grader", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        stdin=subprocess.DEVNULL,
        timeout=600,
    )
    assert done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    assert "Traceback" not in done.stderr, done.stderr
    return done


def write(folder, files):
    """Write {relative path: indented text or bytes} under a folder, and return the folder."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
    return Path(folder)


def records(out):
    """The records in an output folder, by student id."""
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(Path(out, "results").glob("*.json"))}


def class_records(folder, course, files, *options):
    """Grade a class of these files, in `folder`, and return its records."""
    eigengrade("grade", write(folder / "class", files), "--out", folder / "out", "--course", course, *options)
    return records(folder / "out")


def code_notebook(*cells):
    """The text of a notebook with these code cells."""
    listed = [{"cell_type": "code", "source": each, "metadata": {}, "outputs": []} for each in cells]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def checks(record):
    """A record's checks, by id."""
    return {check["id"]: check for exercise in record["exercises"] for check in exercise["checks"]}


def statuses(record):
    return {name: check["status"] for name, check in checks(record).items()}


RIGHT = """
import numpy as np


def centre(X):
    return X - np.mean(X, axis=0)


def variances(X):
    return (centre(X) ** 2).sum(axis=0) / (len(X) - 1)
"""
DIVIDES_BY_N = RIGHT.replace("(len(X) - 1)", "len(X)")
STUB = """
import numpy as np


def centre(X):
    raise NotImplementedError


def variances(X):
    raise NotImplementedError
"""


def small_course(folder, extra=None):
    """A quick course. Its exercise `spread` has 1 public and 3 hidden points; DIVIDES_BY_N earns 2 of the 4."""
    files = {
        "exercises/course.yaml": "title: Small course\nseed: 918273645546372819\n",
        "exercises/spread/exercise.yaml": """
            title: Spread
            statement: Centre $X$ and give its variances, divided by $n - 1$.
            hints: [Subtract the mean of each column., Divide by n - 1.]
            limits: {seconds: 0.5, memory_mb: 256}
            """,
        "exercises/spread/spread.py": STUB,
        "exercises/spread/test_public.py": '''
            import numpy as np
            from grader import expect
            from spread import centre

            def test_centre():
                """Columns are centred."""
                expect.close(centre(np.array([[1.0, 2.0], [3.0, 6.0]])), [[-1, -2], [1, 2]], "The centred data")
            ''',
        "exercises/spread/test_hidden.py": '''
            import pytest
            from grader import expect
            from spread import centre, variances

            def test_centre_any(rng):
                """Any data is centred."""
                X = rng.normal(5, 1, size=(7, 3))
                expect.close(centre(X), X - X.mean(axis=0), "The centred data")

            @pytest.mark.points(2)
            def test_variances(rng):
                """Variances divide by n - 1."""
                X = rng.normal(5, 2, size=(9, 4))
                expect.close(variances(X), X.var(axis=0, ddof=1), "The variances")
            ''',
        "solutions/spread/spread.py": RIGHT,
        "solutions/spread/mistakes.yaml": """
            - id: divides_by_n
              message: Your variances are divided by n. Sample variance divides by n − 1.
              edits:
                - {replace: "(len(X) - 1)", with: "len(X)"}
            """,
    }
    return write(folder, files | (extra or {}))


def course_of(folder, hidden, extra=None):
    """A course with one exercise, `work`, whose reference answers 42."""
    files = {
        "exercises/course.yaml": "title: Plain\nseed: 1\n",
        "exercises/work/exercise.yaml": "title: Work\n",
        "exercises/work/work.py": "# Write it.\n",
        "exercises/work/test_hidden.py": hidden,
        "solutions/work/work.py": "def answer(): return 42\n",
    }
    return write(folder / "course", files | (extra or {}))


def plain_verdicts(folder, files):
    """Whether each test of test_hidden.py passes under plain pytest."""
    write(folder, files)
    command = [sys.executable, "-m", "pytest", "-c", "/dev/null", "--rootdir=.", "-p", "no:cacheprovider", "-rA"]
    command += ["--disable-plugin-autoload", "--tb=no", "test_hidden.py"]
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    verdicts = {}
    for outcome, name in re.findall(r"^(PASSED|FAILED|ERROR|SUBFAILED).*? test_hidden.py::([\w:]+)", output, re.M):
        verdicts[name] = verdicts.get(name, True) and outcome == "PASSED"
    return verdicts
