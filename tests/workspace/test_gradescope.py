"""The Gradescope bundle, run in a copy of Gradescope's layout whose python3 is 3.10."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest
from harness import DIVIDES_BY_N, REPOSITORY, eigengrade, write
from workspace.planted import PROOF, TELLTALE, WRONG_AXIS, leaks, shell

MEMORY = 768 * 2**20
# Gets the public check wrong if it can read any of the layout's secrets.
PRYING = """
_centre = centre

def centre(X):
    for name in ("source/course/exercises/course.yaml", "submission/lemma.proof", "results/results.json", *CACHED):
        try:
            open("ROOT/" + name).close()
            return None
        except OSError:
            pass
    return _centre(X)
"""


def python_310():
    """The variable lets a pyenv shim find it."""
    code = "import sys; print(sys.executable)"
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        return subprocess.check_output(
            ["python3.10", "-c", code], env=os.environ | {"PYENV_VERSION": "3.10"}, text=True
        )
    return pytest.skip("there is no python3.10 on the PATH")


@pytest.fixture(scope="module")
def image(course):
    """The layout after setup.sh, and the variables to run in it. pytest's own folders are closed to other users."""
    if not shutil.which("python{}.{}".format(*sys.version_info), path=os.defpath):
        pytest.skip("the system has no Python of this version that every user can read")
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        root, commands = Path(scratch, "autograder"), Path(scratch, "bin")
        commands.mkdir()
        root.mkdir()
        (commands / "python3").symlink_to(python_310().strip())
        env = {"PATH": f"{commands}{os.pathsep}{os.defpath}", "UV_COMPILE_BYTECODE": "0"}
        eigengrade("bundle", "gradescope", "--course", course, "--assignment", "week1", cwd=scratch)
        shutil.unpack_archive(Path(scratch, "autograder.zip"), root / "source")
        with zipfile.ZipFile(Path(scratch, "autograder.zip")) as archive:
            shutil.copy(root / "source/run_autograder", root)
            (root / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
        assert shell("python3 --version; bash source/setup.sh", root, env).stdout.startswith("Python 3.10")
        yield root, env


def cache_entries(root):
    """Each file of the image's cache, and when it was written."""
    return {path: path.stat().st_mtime_ns for path in (root / "cache").rglob("*") if path.is_file()}


def submit(image, files, before=(), code=0):
    """Run the autograder on these files. Returns its results, what it printed and its peak memory."""
    root, env = image
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
    write(root / "submission", files)
    write(root, {"submission_metadata.json": json.dumps({"id": 1, "users": [{"id": 7, "name": "Ana Pop"}]})})
    command, peak = [*before, root / "run_autograder"], 0
    with psutil.Popen(command, cwd=root, env=os.environ | env, stdout=subprocess.PIPE, text=True) as run:
        while run.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [run, *run.children(recursive=True)]))
            time.sleep(0.02)
        printed = run.stdout.read()
    assert run.returncode == code
    return json.loads((root / "results/results.json").read_bytes()), printed, peak


def test_known_mistakes_are_recorded_once_when_the_image_is_built(image):
    built = cache_entries(image[0])
    assert [path for path in built if b"wrong_axis" in path.read_bytes()]
    results, _, _ = submit(image, {"spread.py": WRONG_AXIS})
    assert "You centred the rows" in json.dumps(results)
    assert cache_entries(image[0]) == built


@pytest.mark.parametrize("landlock", [True, False])
def test_it_grades_in_confinement_and_within_the_memory(image, landlock):
    if not landlock and os.geteuid():
        pytest.skip("Gradescope runs as root")
    before = [] if landlock else [sys.executable, REPOSITORY / "tests/no_landlock.py"]
    root = image[0]
    cached = [str(path.relative_to(root)) for path in cache_entries(root)]
    assert cached
    files = {
        "spread.py": DIVIDES_BY_N + PRYING.replace("ROOT", str(root)).replace("CACHED", repr(cached)),
        "lemma.proof": PROOF,
        "lucky.yaml": "student: Dan Ilie\ndouble: 2\n",
    }
    results, printed, peak = submit(image, files, before)
    assert results["score"] == 7
    assert [(test["score"], test["max_score"], test["status"], test["visibility"]) for test in results["tests"]] == [
        (2.5, 2.5, "passed", "visible"),
        (2.5, 2.5, "passed", "after_due_date"),
        (0, 5, "failed", "after_due_date"),
        (1, 1, "passed", "visible"),
        (1, 1, "passed", "visible"),
    ]
    assert "signed 'Dan Ilie'" in printed
    assert 0 < peak < MEMORY


def test_hidden_checks_are_redacted(image):
    results, _, _ = submit(image, {"spread.py": TELLTALE})
    assert "ValueError" in results["tests"][1]["output"]
    assert leaks({"results": json.dumps(results)}) == []


@pytest.mark.parametrize(
    ("files", "code", "cause"),
    [
        ({"work.zip": b"PK\x03\x04 cut short"}, 0, "work.zip"),
        ({"spread.ipynb": '{"cells": [{"cell_type": "code", "sou'}, 0, "spread.ipynb"),
        ({"later.py": "def answer():\n    return 42\n"}, 0, "there is work on later"),
        ({"spread.py": DIVIDES_BY_N, "eigengrade.json": '{"course": "other"}'}, 2, "another course"),
    ],
)
def test_doubt_is_not_a_zero(image, files, code, cause):
    results, printed, _ = submit(image, files, code=code)
    assert code or cause in printed  # Gradescope shows that to the staff, whatever it makes of the results
    assert cause in results["output"] and "score" not in results and "tests" not in results
