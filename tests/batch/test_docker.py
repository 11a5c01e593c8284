"""The Docker commands that `grade` prints off Linux, read by a real shell and carried out without Docker.

A folder stands in for the container's disk, and only what the command mounts is copied into it.
"""

import json
import os
import shutil
import subprocess
import sys
from importlib import metadata
from itertools import pairwise
from pathlib import Path, PureWindowsPath

import pytest
from harness import DIVIDES_BY_N, RIGHT, eigengrade, records, write

from grader.cli.docker import inside, powershell_line

AS_MACOS = "import sys; from grader.cli import grade, main; sys.platform = 'darwin'; sys.exit(main())"


def refusal(desk, *arguments, env=None):
    command = [sys.executable, "-c", AS_MACOS, "grade", *arguments, "--course", "course"]
    done = subprocess.run(command, cwd=desk.folder, env=os.environ | (env or {}), capture_output=True, text=True)
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def commands(text):
    """The words that the shell would give to `docker build` and `docker run`."""
    lines = [line for line in text.splitlines() if line.startswith("  docker ")]
    scripts = (f"docker() {{ printf '%s\\0' \"$@\"; }}\n{line}" for line in lines)
    return [subprocess.check_output(["sh", "-c", script], text=True).split("\0")[:-1] for script in scripts]


def run_in_container(desk, text, code=0):
    (_, _, image, build_folder), run = commands(text)
    options, arguments = run[: run.index(image)], run[run.index(image) + 1 :]
    disk = desk.folder.parent / "container"

    def values(flag):
        return [value for name, value in pairwise(options) if name == flag]

    mounts = [each.split(":") for each in values("-v") if each.startswith("/")]
    for source, target, *_ in mounts:
        if not os.path.exists(source):
            os.mkdir(source)
        os.makedirs(os.path.dirname(f"{disk}{target}"), exist_ok=True)
        subprocess.run(["cp", "-aT", source, f"{disk}{target}"], check=True)
    os.makedirs(here := f"{disk}{values('-w')[0]}", exist_ok=True)
    env = {name: f"{disk}{value}" for name, value in (each.split("=") for each in values("-e"))}
    arguments = [f"{disk}{word}" if word.startswith("/") else word for word in arguments]
    done = eigengrade(*arguments, cwd=here, env=env | {"PYTHONPATH": f"{build_folder}/engine"}, code=code)
    for source, target, *read_only in mounts:
        if not read_only:
            subprocess.run(["cp", "-aT", f"{disk}{target}", source], check=True)
    shutil.rmtree(disk)
    return done.stdout + done.stderr


def scores(out):
    return {name: record["score"] for name, record in records(out).items()}


def test_it_grades_and_a_later_run_reads_the_remembered_overrides(desk):
    overrides, out = "Zoë's $marks.csv", desk.folder / "new"
    desk.write({overrides: "student,exercise,score\nbo,spread,3\n"})
    options = ["--all", "--overrides", overrides, "--confirm", "bo"]
    text = refusal(desk, "class", "--out", "new", *options)
    assert not out.exists()
    run = commands(text)[1]
    assert sorted(run[run.index("grade") :]) == sorted(
        ["grade", "class", "--out", "new", "--course", "course", *options]
    )
    run_in_container(desk, text)
    assert scores(out) == {"ana": 4, "bo": 3, "cy": 0}

    desk.write({overrides: "student,exercise,score\nbo,spread,1\n", "class/di/spread.py": RIGHT})
    run_in_container(desk, refusal(desk, "class/di", "--out", "new"))
    assert scores(out) == {"ana": 4, "bo": 1, "cy": 0, "di": 4}


def test_the_image_has_the_libraries_of_students_and_checks_and_nothing_of_the_course(desk):
    settings = (desk.folder / "course/exercises/course.yaml").read_text()
    desk.write(
        {
            "course/exercises/course.yaml": f"{settings}libraries: [numpy, psutil]\n",
            "course/exercises/helpers.py": "from hypothesis import given\n",
        }
    )
    folder = Path(commands(refusal(desk, "class", "--out", "out"))[0][-1])
    pins = (folder / "requirements.txt").read_text().splitlines()
    assert {f"{name}=={metadata.version(name)}" for name in ("numpy", "psutil", "hypothesis")} <= set(pins)
    assert "FROM python:{}.{}-slim\n".format(*sys.version_info) in (folder / "Dockerfile").read_text()
    assert not [path for path in folder.rglob("*") if path.is_file() and b"918273645546372819" in path.read_bytes()]


def test_repositories_are_fetched_with_the_teachers_own_access_and_only_while_fresh(desk, tmp_path):
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", "-C", tmp_path / "private/bo"]
    write(git[-1], {"spread.py": DIVIDES_BY_N})
    for step in (["init"], ["add", "."], ["commit", "-m", "work"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    address = "file://teacher:s3cret@/nowhere/"
    desk.write({"list.txt": f"{address}bo\n{address}gone\n"})
    access = {"GIT_CONFIG_PARAMETERS": f"'url.{tmp_path}/private/.insteadOf={address}'"}
    text = refusal(desk, "list.txt", "--out", "new", env=access)
    assert "Fetched 1 of 2 repositories" in text and "s3cret" not in text
    run_in_container(desk, text)
    found = records(desk.folder / "new")
    assert found["bo"]["score"] == 2 and "gone could not be fetched" in found["gone"]["held"]

    copies = Path(next(word for word in commands(text)[1] if word.endswith("/fetched:ro")).split(":")[0])
    assert not [path for path in copies.rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()]
    index = json.loads((copies / "index.json").read_text())
    (copies / "index.json").write_text(json.dumps(index | {"time": index["time"] - 3601}))
    assert "over an hour ago" in run_in_container(desk, text, code=2)
    desk.write({"list.txt": f"{address}bo\n"})
    assert "has changed since" in run_in_container(desk, text, code=2)


@pytest.mark.parametrize("cause", ["is a link", "has a colon"])
def test_what_a_container_could_not_read_is_named(desk, cause):
    if cause == "is a link":
        checks = desk.folder / "course/exercises/spread/test_hidden.py"
        checks.symlink_to(checks.rename(desk.folder / "shared.py"))
    text = refusal(desk, "class", "--out", "2026:27")
    assert cause in text and "--no-sandbox" in text and not commands(text)


def test_windows_paths_and_quotes():
    assert str(inside(PureWindowsPath(r"D:\My class\week 3"))) == "/root/host/D/My class/week 3"
    words = ["docker", "-v", r"C:\Zoë's class", r"C:\$5 `Zoë’s'"]
    assert powershell_line(words) == r"""docker -v "C:\Zoë's class" 'C:\$5 `Zoë’’s'''"""
