"""Installed outside the checkout, Eigengrade has its course, its templates and its site."""

import csv
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from harness import REPOSITORY, RIGHT, eigengrade, records
from serving import Server, site_course

UV = Path(sys.executable).with_name("uv")


def run(*command, cwd=REPOSITORY):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url(tmp_path):
    """A repository with the checkout's files as they are now, but for those that git ignores."""
    git = ["git", f"--git-dir={tmp_path / 'repository'}", "-c", "user.name=Ana", "-c", "user.email=ana@example.org"]
    run(*git, "init", "--bare")
    run(*git, "--work-tree=.", "add", "--all")
    run(*git, "--work-tree=.", "commit", "--message=All")
    return f"git+{(tmp_path / 'repository').as_uri()}"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """One for both ways of installing, so that the libraries are compiled once."""
    run(UV, "venv", "--python", sys.executable, folder := tmp_path_factory.mktemp("python"))
    return folder


@pytest.mark.parametrize("source", ["wheel_file", "git_url"])
def test_an_installed_copy_serves_its_pages_and_grades(source, request, environment, tmp_path):
    run(UV, "pip", "uninstall", "--python", environment, "eigengrade", cwd=tmp_path)
    assert not list(environment.glob("lib/*/site-packages/grader"))
    wanted = f"eigengrade[site] @ {request.getfixturevalue(source)}"
    run(UV, "pip", "install", "--python", environment, wanted, cwd=tmp_path)
    server = Server(tmp_path, site_course(tmp_path / "course"), from_nothing=True)
    server.command = [environment / "bin/eigengrade"]
    with server:
        ana, tom = (each.sign_in() for each in server.invite("Ana", Tom="teacher"))
        assert ana.hand_in(RIGHT).json["result"]["score"] == 4
        exercise = re.search(r'href="([^"]*/week/spread)"', ana.get("/").text)[1]
        pages = [ana.get(exercise), ana.get("/proofs"), tom.get("/staff/people")]
        files = {address for page in pages for address in re.findall(r'"(/static/[^"]+\.\w+)"', page.text)}
        assert {Path(address).suffix for address in files} >= {".css", ".js"}
        assert {reply.status for reply in [*pages, *map(ana.get, files)]} == {200}


def test_the_wheel_grades_the_sample_class(wheel_file, tmp_path):
    with zipfile.ZipFile(wheel_file) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["grader"]

    work, out = shutil.copytree(REPOSITORY / "examples/class", tmp_path / "class"), tmp_path / "out"
    spy = f"raise ValueError(open({str(site / 'grader/builtin/solutions/power_pca/power_pca.py')!r}).read())\n"
    (work / "spy").mkdir()
    (work / "spy/power_pca.py").write_text(spy + "def power_iteration(A):\n    return 1, A[0]\n")
    done = eigengrade("grade", work, "--out", out, cwd=tmp_path, env={"PYTHONPATH": str(site)})

    assert str(site / "grader/builtin") in done.stdout
    with open(out / "grades.csv", encoding="utf-8-sig") as table:
        scores = sorted(float(row["score"]) for row in csv.DictReader(table))
    assert scores == [0, 1, 9.75, 17.25, 36.75, 40, 43.5, 47, 50]
    assert "PermissionError" in str([exercise["notes"] for exercise in records(out)["spy"]["exercises"]])
