"""Written questions on the student's way from the handout to `grade`, and in the bundles and `validate`."""

import base64
import io
import json
import shutil
import zipfile
from xml.etree import ElementTree

import pytest
from essays import EXERCISES, UNVERIFIED, VERIFIED, essay
from harness import RIGHT, checks, eigengrade, records, small_course, write
from PIL import Image

from grader.course.loading import load_course
from grader.errors import UserError

SECRETS = ("item_for_markers", "Only markers may read this")
ESSAY = f"""
    title: An essay
    questions:
      view:
        prompt: What is your view?
        rubric:
          {SECRETS[0]}: {{points: 1.5, text: {SECRETS[1]}.}}
          more: {{points: 0.5, text: Has more.}}
    """
SETTINGS = "title: Small course\nseed: 1\nassignments: {week: {exercises: {spread: 14, lemma: 2}}}\n"
RUNNER = dict.fromkeys(["CLASSROOM", "ASSIGNMENT", "SUBMISSION_TAG", "COMMIT_URL", "RELEASE_URL"], "x")
WORK = {"spread.py": RIGHT, **essay("The mean is estimated too.")}


@pytest.fixture(scope="module")
def asking(tmp_path_factory):
    files = {"exercises/essay/exercise.yaml": ESSAY, "exercises/course.yaml": SETTINGS}
    return small_course(
        tmp_path_factory.mktemp("asking"), EXERCISES | files | {"solutions/lemma/lemma.proof": VERIFIED}
    )


@pytest.fixture(scope="module")
def handed_out(asking, tmp_path_factory):
    eigengrade("handout", folder := tmp_path_factory.mktemp("handout"), "--course", asking)
    return folder


@pytest.fixture
def folder(handed_out, tmp_path):
    return shutil.copytree(handed_out, tmp_path / "ana", ignore=shutil.ignore_patterns("engine"))


def test_a_handout_has_the_prompts_and_the_totals_but_no_rubric(handed_out):
    files = {path.name: path.read_bytes() for path in handed_out.iterdir() if path.is_file()}
    everything = b"".join(path.read_bytes() for path in handed_out.rglob("*") if path.is_file())
    assert not [secret for secret in (*SECRETS, "dividing by n is biased") if secret.encode() in everything]
    assert all(b"What is your view?" in files[name] for name in ("essay.md", "workbook.ipynb", "statements.html"))
    assert load_course(handed_out / ".eigengrade").exercises["essay"].questions["view"].points == 2


def test_check_passes_once_the_question_is_answered(folder):
    missing = eigengrade("check", cwd=write(folder, {"spread.py": RIGHT}), code=1).stdout
    assert "under the heading `## why`" in missing and 'Next: in spread.md, answer "Why divide by' in missing
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(folder.parent / "summary")}
    done = eigengrade("check", "--junit", "junit.xml", cwd=write(folder, WORK), env=github).stdout
    assert "A person will mark this." in done and "::error" not in done and "Note:" not in done
    assert "1 of 4 so far; 3 wait for a marker" in (folder.parent / "summary").read_text("utf-8")
    suite = ElementTree.parse(folder / "junit.xml").find("testsuite[@name='spread']")
    assert (suite.get("failures"), suite.get("skipped")) == ("0", "1")


def test_a_packed_answer_reaches_the_record_with_its_picture_and_rivals_are_a_doubt(asking, folder, tmp_path):
    Image.new("RGB", (5, 4), "red").save(picture := io.BytesIO(), "PNG")
    files = WORK | essay("See ![the plot](plots/a.png)") | {"plots/a.png": picture.getvalue()}
    assert "No answer yet in essay.md" in eigengrade("pack", cwd=write(folder, files)).stdout
    rivals = {f"bob/{name}": text for name, text in (WORK | {"spread (1).md": "## why\nNo idea."}).items()}
    shutil.copy(folder / "submission.zip", write(tmp_path / "class", rivals) / "ana.zip")
    eigengrade("grade", tmp_path / "class", "--course", asking, "--exercise", "spread", "--out", tmp_path / "out")
    ana, bob = records(tmp_path / "out").values()
    assert ana["pending"] and checks(ana)["question_why"]["answer"]["text"].startswith("See ![the plot](picture-")
    [carried] = ana["exercises"][0]["pictures"]
    assert Image.open(io.BytesIO(base64.b64decode(carried["data"]))).size == (5, 4)
    assert not bob["pending"] and "spread.md and spread (1).md could each be the answer" in bob["held"]


def test_classroom_50_keeps_the_checkers_score_and_leaves_questions_out(folder):
    files = WORK | {"lemma.proof": UNVERIFIED, "spread (1).md": "## why\nNo idea."}
    eigengrade("check", "--classroom50", cwd=write(folder, files), env=RUNNER, code=1)
    result = json.loads((folder / "result.json").read_bytes())
    assert (result["score"], result["max-score"], len(result["tests"])) == (100, 300, 2)


def test_gradescope_keeps_the_checkers_score_and_leaves_questions_to_manual_grading(asking, tmp_path):
    chosen = "bundle", "gradescope", "--course", asking, "--assignment", "week"
    told = eigengrade(*chosen, "--out", tmp_path / "autograder.zip").stdout
    assert "is worth 10 points" in told and "manual grading" in told and "spread, why: 6 points" in told
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        assert not any(SECRETS[1].encode() in archive.read(name) for name in archive.namelist() if "kit/" in name)
    files = WORK | essay("See the PDF.") | {"report.pdf": b"%PDF", "lemma.proof": UNVERIFIED}
    write(tmp_path / "root/submission", files)
    eigengrade(*chosen, "--run", write(tmp_path / "root", {"submission_metadata.json": "{}"}))
    results = json.loads((tmp_path / "root/results/results.json").read_bytes())
    [question] = [each for each in results["tests"] if "score" not in each]
    assert results["score"] == 8 and sum(each.get("max_score", 0) for each in results["tests"]) == 10
    assert "See the PDF." in question["output"] and "status" not in question


def test_validate_needs_no_reference_answer_but_a_text_for_each_item_and_a_verified_proof(asking, tmp_path):
    course = shutil.copytree(asking, tmp_path / "course")
    faults = {
        "exercises/bare/exercise.yaml": ESSAY.replace(", text: Has more.", ""),
        "solutions/lemma/lemma.proof": UNVERIFIED,
    }
    told = eigengrade("validate", "--course", write(course, faults), "--seeds", 1, code=1).stdout
    told = " ".join(told.split())
    assert "the item more of the question view needs a `text`" in told and "the reference fails proof_bound" in told
    assert "7 points, 3 checks, 1 question," in told and "question_" not in told


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("view:", "What is your view?:", "needs a short name that can be a heading"),
        ("questions:", "questions:\n      View: {prompt: A, rubric: {a: {points: 1}}}", "would have the same heading"),
        ("prompt:", "promt:", "line 4: unknown key `promt`. Did you mean `prompt`?"),
        ("{points: 0.5, text: Has more.}", "2", "line 7: write lines of the form `key: value` here"),
        ("points: 0.5", "points: half", "line 7: write a number"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message.replace("?", r"\?")):
        load_course(small_course(tmp_path, {"exercises/essay/exercise.yaml": ESSAY.replace(old, new)}))
