"""A course and a workspace that release 0.1.0 wrote still work. Its output folder is tested with the overrides."""

import json
import shutil
from pathlib import Path

import pytest
from harness import eigengrade, records, write

SQUARED = "import numpy as np\n\ndef lengths(X):\n    return np.sum(X * X, axis=1)\n"


@pytest.fixture
def desk(tmp_path):
    """`init`, `new` and one built-in exercise made the course, and `handout` the workspace, less its copy of us."""
    shutil.unpack_archive(Path(__file__).with_name("released_course_and_workspace.zip"), tmp_path)
    for path in (tmp_path / "course/solutions/eigen_by_hand").glob("eigen_by_hand.*"):
        shutil.copy(path, tmp_path / "workspace")
    write(tmp_path, {"workspace/halves.py": SQUARED})
    return tmp_path


def test_the_course_is_still_sound(desk):
    assert "2 of 2 exercises are sound" in eigengrade("validate", "--seeds", 1, cwd=desk / "course").stdout


def test_the_workspace_is_checked_packed_and_graded(desk):
    workspace = desk / "workspace"
    assert "Take the square root" in eigengrade("check", "--json", "mine.json", cwd=workspace, code=1).stdout
    checked = {each["id"]: each for each in json.loads((workspace / "mine.json").read_bytes())["exercises"]}
    assert (checked["halves"]["score"], checked["halves"]["hidden_points"]) == (0, 3)
    assert checked["eigen_by_hand"]["checks"][0]["status"] == "passed"

    write(workspace, {"halves.py": SQUARED.replace("axis=1)", "axis=1) ** 0.5")})
    eigengrade("pack", cwd=workspace)
    eigengrade("grade", workspace / "submission.zip", "--out", desk / "out", cwd=desk / "course")
    [record] = records(desk / "out").values()
    graded = {each["id"]: each for each in record["exercises"]}
    assert (graded["halves"]["score"], record["held"]) == (4, "")
    assert graded["eigen_by_hand"]["score"] > checked["eigen_by_hand"]["score"]


def test_a_new_handout_updates_the_workspace_and_keeps_the_answers(desk):
    eigengrade("handout", desk / "workspace", "--all", cwd=desk / "course")
    assert (desk / "workspace/halves.py").read_text() == SQUARED
    assert "Take the square root" in eigengrade("check", cwd=desk / "workspace", code=1).stdout
