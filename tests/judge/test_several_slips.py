"""Slips that hide each other in one function are all named, by calls that move no mark and show nothing."""

import ast
import json
import shutil

import pytest
from harness import checks, eigengrade, records, write

from grader.judge.diagnosis.trimming import trimmed

REFERENCE = """
import numpy as np

def spread(X):
    centred = X - X.mean(axis=0)
    return np.sqrt((centred**2).sum(axis=0) / (len(X) - 1))
"""
CHECKS = """
from grader import expect
from work import spread

def test_{name}(rng):
    for rows in (5, 8, 11):
        X = rng.normal({mean}, 2, size=(rows, 4))
        expect.close(spread(X), X.std(axis=0, ddof=1), "The spread")
"""
MISTAKES = """
- {id: over_n, message: Divide by n - 1., edits: [{replace: "(len(X) - 1)", with: "len(X)"}]}
- {id: no_root, message: Take the root., edits: [{replace: "np.sqrt((centred", with: "((centred"}]}
- {id: not_centred, message: Centre first., edits: [{replace: "X - X.mean(axis=0)", with: "X"}]}
- {id: one_mean, message: Use each column's mean., edits: [{replace: "X - X.mean(axis=0)", with: "X - X.mean()"}]}
- {id: five_rows, message: Use all rows., edits: [{replace: "centred = ", with: "X = X[:5]\\n    centred = "}]}
"""
TWO = "def spread(X):\n    return X.var(axis=0)\n"
STUDENTS = {
    "two": TWO,
    "three": "def spread(X):\n    return (X * X).mean(axis=0)\n",
    "unlisted": "def spread(X):\n    return abs(X - X.mean(axis=0)).mean(axis=0)\n",
    # These fail the checks at five rows, so only a sample call gives them more.
    "masked": "def spread(X):\n    return X[:5].std(axis=0)\n",
    "hangs": "def spread(X):\n    while len(X) > 5:\n        pass\n    return X.var(axis=0)\n",
    "dies": "import os\ndef spread(X):\n    if len(X) > 5:\n        os._exit(1)\n    return X.var(axis=0)\n",
    "tells": (
        "import warnings\ndef spread(X):\n    if len(X) > 5:\n        print('SEEN', X)\n"
        "        warnings.warn(f'SEEN {X}')\n        raise ValueError(f'SEEN {X}')\n    return X.var(axis=0)\n"
    ),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "exercises/course.yaml": "title: Slips\nseed: 564738291\n",
        "exercises/work/exercise.yaml": "title: Work\nlimits: {seconds: 0.5}\n",
        "exercises/work/work.py": "def spread(X):\n    raise NotImplementedError\n",
        "exercises/work/test_public.py": CHECKS.format(name="near", mean=3),
        "exercises/work/test_hidden.py": CHECKS.format(name="far", mean=70),
        "solutions/work/work.py": REFERENCE,
        "solutions/work/mistakes.yaml": MISTAKES,
    }
    return write(tmp_path_factory.mktemp("course"), files)


@pytest.fixture(scope="module")
def out(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    write(folder / "class", {f"{name}/work.py": code for name, code in STUDENTS.items()})
    eigengrade("grade", folder / "class", "--out", folder / "out", "--jobs", 1, cwd=course)
    return folder / "out"


def named(record):
    return sorted(mistake["id"] for mistake in record["exercises"][0]["mistakes"])


def test_all_the_slips_are_named_and_no_other(out):
    found = records(out)
    assert named(found["two"]) == ["no_root", "over_n"]
    assert named(found["three"]) == ["no_root", "not_centred", "over_n"]
    assert named(found["masked"]) == ["five_rows", "over_n"]
    assert named(found["unlisted"]) == []


@pytest.mark.parametrize("student", ["hangs", "dies", "tells"])
def test_what_a_sample_call_does_changes_no_verdict(out, student):
    record = records(out)[student]
    assert [check["status"] for check in checks(record).values()] == ["failed", "failed"]
    assert not record["exercises"][0].get("held") and not record["exercises"][0].get("notes")


def test_a_sample_call_shows_nothing_of_its_input(out):
    record = records(out)["tells"]
    del record["exercises"][0]["sources"]
    assert "SEEN" not in json.dumps(record)


def test_edits_that_crash_only_together_hold_no_mark(course, tmp_path):
    crash = (
        "import os\nSLIPS = 0\ndef slip():\n    global SLIPS\n    SLIPS += 1\n    if SLIPS > 1:\n        os._exit(1)\n"
    )
    edits = """
    - {id: over_n, message: A., edits: [[{replace: "(len(X) - 1)", with: "len(X)"}, {replace: "# a", with: "slip()"}]]}
    - {id: raw, message: B., edits: [[{replace: "X - X.mean(axis=0)", with: "X"}, {replace: "# b", with: "slip()"}]]}
    """
    own = shutil.copytree(course, tmp_path / "course")
    write(own, {"solutions/work/work.py": f"{crash}# a\n# b\n{REFERENCE}", "solutions/work/mistakes.yaml": edits})
    write(tmp_path / "class", {"ana/work.py": TWO})
    eigengrade("grade", tmp_path / "class", "--out", tmp_path / "out", "--jobs", 1, cwd=own)
    (result,) = records(tmp_path / "out")["ana"]["exercises"]
    assert not result.get("held") and [check["status"] for check in result["checks"]] == ["failed", "failed"]


def test_a_handout_names_two_slips_without_the_reference(course, tmp_path):
    eigengrade("handout", tmp_path / "mine", cwd=course)
    write(tmp_path / "mine", {"work.py": TWO})
    said = eigengrade("check", "work", cwd=tmp_path / "mine", code=1).stdout
    assert "Take the root." in said and "Divide by n - 1." in said and "Centre first." not in said


def test_a_function_is_replayed_with_all_that_it_needs_and_no_other_large_library():
    source = (
        "import math\nimport pandas as pd\nfrom scipy import linalg\nfrom sklearn.decomposition import PCA\n"
        "SCALE = helper(2)\ndef helper(x): return linalg.norm(x)\ndef inner(x): return pd.Series(x)\n"
        "def outer(x): return inner(x) * SCALE\ndef other(x) -> PCA: return PCA(x)\n"
    )
    kept = ast.unparse(trimmed(source, "outer"))
    assert kept == ast.unparse(ast.parse("\n".join(line for line in source.split("\n") if "PCA" not in line)))
