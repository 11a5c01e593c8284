"""One course with secrets planted in it, and its handout."""

import fcntl
import os
import shutil
from pathlib import Path

import pytest
from harness import eigengrade
from workspace.planted import planted_course


@pytest.fixture(autouse=True)
def own_surroundings(monkeypatch, tmp_path):
    monkeypatch.setenv("EIGENGRADE_HOME", str(tmp_path / "home"))
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "EIGENGRADE_COMMAND"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return planted_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="session")
def handout(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    eigengrade("handout", folder, "--course", course, "--assignment", "week1")
    return folder


@pytest.fixture
def workspace(handout, tmp_path):
    return shutil.copytree(handout, tmp_path / "my work")


@pytest.fixture
def shared_home():
    """Where the launcher installs, for the tests that can share one environment. They do so across xdist's workers."""
    home = Path(os.environ["XDG_CACHE_HOME"], "launcher")
    home.mkdir(exist_ok=True)
    with open(home / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the first test installs, and the others wait for it
        if any(home.glob("*/ready")):
            fcntl.flock(lock, fcntl.LOCK_UN)
        yield home
