"""From the teacher's handout to the teacher's marks, through git and the workflows' own steps."""

import json
import re
import shutil
import subprocess

import pytest
import yaml
from harness import DIVIDES_BY_N, checks, eigengrade, records, write
from workspace.planted import PROOF, TELLTALE, WRONG_AXIS, bare_python, contents, leaks, shell

GIT = {f"GIT_{who}_{what}": "ana@example.org" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
PUBLISH = "git init -q -b main . && git add -A && git commit -q -m Start"


def run_workflow(path, cwd, env, context=None, code=0):
    """Run the shell steps that have no condition, with the expressions of `context` filled in."""
    (job,) = yaml.safe_load((cwd / path).read_text())["jobs"].values()
    (step,) = [step for step in job["steps"] if "run" in step and "if" not in step]
    own = {
        name: re.sub(r"\$\{\{ (.*) }}", lambda found: context[found[1]], text)
        for name, text in step.get("env", {}).items()
    }
    return shell(step["run"], cwd, env | own | {"GITHUB_ACTIONS": "true"}, code).stdout


def public_verdicts(record):
    return {name: (check["status"], check["score"]) for name, check in checks(record).items() if not check["hidden"]}


def test_the_whole_path(course, workspace, shared_home, tmp_path):
    env = GIT | bare_python(tmp_path / "python") | {"EIGENGRADE_HOME": shared_home}
    shell("python -c 'import numpy'", tmp_path, env, code=1)
    shell(PUBLISH, workspace, env)
    first_command = re.search(r"```sh\n(.*)\n```", (workspace / "README.md").read_text())[1]
    work = {
        "ana": {"spread.py": DIVIDES_BY_N, "lemma.proof": PROOF},
        "dan": {"spread.py": WRONG_AXIS, "lucky.yaml": "student: Dan\ndouble: 4\n", "random.py": "raise SystemExit(9)"},
        "eva": {"spread.py": TELLTALE},
    }
    own_records, seen = {}, {}
    for name, files in work.items():
        shell(f"git clone -q --bare '{workspace}' {name}.git && git clone -q {name}.git {name}", tmp_path, env)
        if name == "ana":
            assert "python eigengrade.py show spread" in shell(first_command, tmp_path / name, env, code=1).stdout
        write(tmp_path / name, files)
        code = int(name == "dan")
        seen[name] = shell(f"{first_command} --json ../{name}.json", tmp_path / name, env, code).stdout
        own_records[name] = json.loads((tmp_path / f"{name}.json").read_bytes())
        shell("git add -A && git commit -q -m Solve && git push -q", tmp_path / name, env)
        assert set(shell("git diff --name-only HEAD~", tmp_path / name, env).stdout.split()) == set(files)

    shell("git clone -q dan.git github && git clone -q ana.git gitlab", tmp_path, env)
    summary = tmp_path / "github" / ".summary.md"
    seen["log"] = run_workflow(
        ".github/workflows/check.yml", tmp_path / "github", env | {"GITHUB_STEP_SUMMARY": summary}, code=1
    )
    assert re.search(r"^::error .*file=spread.py,line=5::.*You centred the rows", seen["log"], re.M)
    assert "| `lucky` | ✓ passes | 1 of 1 |" in summary.read_text()
    job = yaml.safe_load((tmp_path / "gitlab/.gitlab-ci.yml").read_text())["check"]
    shell("\n".join(job["script"]), tmp_path / "gitlab", env)
    for artifact in (*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]):
        assert "Columns are centred" in (tmp_path / "gitlab" / artifact).read_text()

    teacher = shutil.copytree(course, tmp_path / "teacher")
    eigengrade("bundle", "github", cwd=teacher)
    with (teacher / "repositories.txt").open("a") as listed:
        listed.writelines(f"{(tmp_path / name).as_uri()}.git\n" for name in work)
    shell(f"{PUBLISH} && git clone -q . ../runner", teacher, env)
    context = {"inputs.assignment": "week1", "secrets.STUDENT_REPOSITORIES_TOKEN": ""}
    run_workflow(".github/workflows/grade.yml", tmp_path / "runner", env | {"RUNNER_TEMP": tmp_path}, context)

    marks = records(tmp_path / "marks")
    assert {name: record["score"] for name, record in marks.items()} == {"ana": 6, "dan": 1, "eva": 2.5}
    for name, record in marks.items():
        assert public_verdicts(record) == public_verdicts(own_records[name])
    assert marks["dan"]["exercises"][1]["personal"] == own_records["dan"]["exercises"][1]["personal"] != ""
    assert leaks(contents(tmp_path / "marks/results"))
    assert leaks(seen | contents(tmp_path / "marks/feedback") | contents(tmp_path / "github")) == []


def test_the_workflows_pass_actionlint(course, handout, tmp_path):
    teacher = shutil.copytree(course, tmp_path / "teacher")
    eigengrade("bundle", "github", cwd=teacher)
    workflows = [*handout.glob(".github/workflows/*"), *teacher.glob(".github/workflows/*")]
    assert len(workflows) == 2
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not on the PATH")
    done = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_classroom50_uses_its_own_checks(course, workspace, shared_home, tmp_path):
    bundle = tmp_path / "autograders" / "week1"
    eigengrade("bundle", "classroom50", "--course", course, "--assignment", "week1", "--out", bundle)
    assert leaks(contents(bundle)) == []
    tampered = {".eigengrade/exercises/spread/test_public.py": "def test_centre():\n    pass\n", "result.json": "{}"}
    write(workspace, tampered | {"spread.py": WRONG_AXIS, "lemma.proof": PROOF})
    runner = {"CLASSROOM": "algebra", "ASSIGNMENT": "week1", "SUBMISSION_TAG": "submit/1", "COMMIT_URL": "commit"}
    runner |= {"RELEASE_URL": "release", "EIGENGRADE_HOME": shared_home}
    shell(f"python '{bundle}/autograder.py'", workspace, runner | bare_python(tmp_path / "python"))

    result = json.loads((workspace / "result.json").read_bytes())
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", result.pop("datetime"))
    assert [(test["passed"], test["score"], test["max-score"]) for test in result.pop("tests")] == [
        (False, 0, 250),
        (False, 0, 100),
        (True, 100, 100),
    ]
    assert result == {
        "schema": "classroom50/result/v1",
        "classroom": "algebra",
        "assignment": "week1",
        "submission": "submit/1",
        "commit": "commit",
        "release": "release",
        "review": "commit",
        "score": 100,
        "max-score": 450,
    }
    assert "You centred the rows" in (workspace / "release-body.md").read_text()
