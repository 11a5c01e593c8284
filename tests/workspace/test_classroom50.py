"""What Classroom 50's runner is given to show and to publish."""

import json

import pytest
from harness import RIGHT, eigengrade, write
from workspace.planted import bare_python, checked, shell

RUNNER = {
    "CLASSROOM": "algebra",
    "ASSIGNMENT": "week1",
    "SUBMISSION_TAG": "submit/1",
    "COMMIT_URL": "commit",
    "RELEASE_URL": "release",
    "GITHUB_ACTIONS": "true",
}
CUT_SHORT = b'{"cells": [{"cell_type": "code", "sou'


@pytest.fixture(scope="module")
def bundle(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("autograders") / "week1"
    eigengrade("bundle", "classroom50", "--course", course, "--assignment", "week1", "--out", folder)
    return folder


@pytest.fixture
def push(bundle, workspace, shared_home, tmp_path):
    """Run the autograder, and return the step's outputs and the job's summary, as the runner leaves them."""

    def push(files):
        write(workspace, files)
        outputs, summary = tmp_path / "outputs", tmp_path / "summary"
        write(tmp_path, {outputs: "", summary: ""})
        own = {"GITHUB_OUTPUT": outputs, "GITHUB_STEP_SUMMARY": summary, "EIGENGRADE_HOME": shared_home}
        # After any exit code but 0, or without a result, the runner writes its own report of 0/0.
        shell(f"python '{bundle}/autograder.py'", workspace, RUNNER | own | bare_python(tmp_path / "python"))
        assert json.loads((workspace / "result.json").read_bytes())["submission"] == "submit/1"
        return outputs.read_text(), summary.read_text("utf-8") + (workspace / "release-body.md").read_text("utf-8")

    return push


def test_the_summary_appears_once(push):
    outputs, summary = push({"spread.py": RIGHT})
    assert outputs == "" and summary.count("Public checks: 2.5 of 4.5 points.") == 1


@pytest.mark.parametrize(
    ("files", "reason"),
    [({"spread.ipynb": CUT_SHORT}, "spread.ipynb"), ({"work.zip": b"PK\x03\x04 cut short"}, "The log")],
)
def test_a_held_mark_is_not_published(push, files, reason):
    outputs, summary = push(files)
    assert outputs.splitlines()[0] == "status=error"  # the workflow makes no release under this status
    assert summary.startswith("### No mark yet") and reason in summary and "points" not in summary


def test_a_students_own_workflow_shows_no_score_for_a_held_mark(workspace, tmp_path):
    write(workspace, {"spread.ipynb": CUT_SHORT})
    checked(workspace, code=1, env={"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")})
    summary = (tmp_path / "summary").read_text("utf-8")
    assert summary.startswith("### No mark yet") and "| `spread` | no mark yet |  |" in summary


def test_an_edited_autograder_is_not_overwritten(course, tmp_path):
    command = ["bundle", "classroom50", "--course", course, "--assignment", "week1", "--out", tmp_path]
    eigengrade(*command)
    eigengrade(*command)
    script = tmp_path / "autograder.py"
    script.write_text(edited := script.read_text() + "print('mine')\n")
    assert "Move it away first" in eigengrade(*command, code=2).stderr
    assert script.read_text() == edited
