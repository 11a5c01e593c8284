"""The fixtures and marks that checks may use. This is a pytest plugin."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import numpy as np
import pytest

from grader.judge import expect
from grader.judge.sitting import Sitting, personal_generator
from grader.record import Metric
from grader.text import name_key

if TYPE_CHECKING:
    from grader.judge.answers import Answers

SITTING = pytest.StashKey[Sitting]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "points(n): what the test is worth; its parametrised cases share that")
    config.addinivalue_line("markers", "needs(*tests): run only if these earlier tests passed")


class _HandedIn(dict[str, str]):
    def __missing__(self, suffix: str) -> NoReturn:
        expect.missing(f"Your {suffix} file for this exercise was not handed in, or is still the stub.")


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> np.random.Generator:
    """Random numbers that depend only on the course's seed and on this case."""
    sitting = request.config.stash[SITTING]
    return np.random.default_rng(sitting.seed_for(sitting.case))


@pytest.fixture
def handed_in(request: pytest.FixtureRequest) -> dict[str, str]:
    """The text of each of the student's files, by suffix."""
    return _HandedIn(request.config.stash[SITTING].texts)


@pytest.fixture
def answers(request: pytest.FixtureRequest, handed_in: dict[str, str]) -> "Answers":
    """The typed answers in the student's YAML file."""
    from grader.judge.answers import read_answers

    sitting = request.config.stash[SITTING]
    found = read_answers(handed_in[".yaml"], sitting.blank_answers)
    sitting.notes += found.problems
    return found


@pytest.fixture
def personal_rng(request: pytest.FixtureRequest, answers: "Answers") -> np.random.Generator:
    """Random numbers that depend only on the course's public key and on the name in the answers."""
    if not name_key(answers.student):
        expect.missing("Write your name after `student:`. Your personal question follows from it.")
    sitting = request.config.stash[SITTING]
    return personal_generator(sitting.key, sitting.exercise, answers.student)


@pytest.fixture
def note(request: pytest.FixtureRequest) -> Callable[[str], None]:
    """Leave the student a note. A hidden check's notes are dropped, since they could hold its inputs."""
    sitting = request.config.stash[SITTING]
    return (lambda _: None) if sitting.hidden else sitting.notes.append


@pytest.fixture
def metric(request: pytest.FixtureRequest) -> Callable[..., None]:
    """Record a challenge's measure. It is kept only if the test passes."""

    def record(name: str, value: float, pars: dict[str, float] | None = None) -> None:
        request.config.stash[SITTING].metric = Metric(
            name, float(value), {k: float(v) for k, v in (pars or {}).items()}
        )

    return record


class SharedFolder:
    """A plugin that moves `tmp_path` to where student code can reach it."""

    @pytest.fixture
    def tmp_path(self, request: pytest.FixtureRequest) -> Path:
        scratch = request.config.stash[SITTING].scratch
        assert scratch
        folder = Path(tempfile.mkdtemp(dir=scratch()))
        folder.chmod(0o777)  # the child may be another user; the scratch folder around it is private
        return folder
