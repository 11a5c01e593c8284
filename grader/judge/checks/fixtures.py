"""The fixtures and marks that checks may use. This is a pytest plugin."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import numpy as np
import pytest

from grader.judge.checks import expect
from grader.judge.checks.context import CheckContext, personal_generator
from grader.record import Metric, as_shown
from grader.text import name_key

if TYPE_CHECKING:
    from grader.formats.answers import Answers

CONTEXT = pytest.StashKey[CheckContext]()

Pars = dict[str, float]  # by method


class _HandedIn(dict[str, str]):
    def __missing__(self, suffix: str) -> NoReturn:
        expect.missing(f"Your {suffix} file for this exercise was not handed in, or is still the stub.")


def rng(context: CheckContext) -> np.random.Generator:
    """Random numbers that depend only on the course's seed and on this case."""
    return np.random.default_rng(context.seed_for(context.case))


def handed_in(context: CheckContext) -> dict[str, str]:
    """The text of each of the student's files, by suffix."""
    context.data_readers.add(context.case)
    return _HandedIn(context.texts)


def answers(context: CheckContext) -> "Answers":
    """The typed answers in the student's YAML file."""
    from grader.formats.answers import read_answers

    found = read_answers(_HandedIn(context.texts)[".yaml"], context.blank_answers)
    found.asked = context.answers_read.setdefault(context.case, {})
    context.notes += found.problems
    return found


def personal_rng(context: CheckContext) -> np.random.Generator:
    """Random numbers that depend only on the course's public key and on the name in the answers."""
    name = answers(context).student
    if not name_key(name):
        expect.missing("Write your name after `student:`. Your personal question follows from it.")
    return personal_generator(context.key, context.exercise, name)


def note(context: CheckContext) -> Callable[[str], None]:
    """Leave the student a note. A hidden check's notes are dropped, since they could hold its inputs."""
    return (lambda _: None) if context.hidden else context.notes.append


def metric(context: CheckContext) -> Callable[..., None]:
    """Record a challenge's measure. It is kept only if the test passes.

    Where several cases measure, all work is ranked by the same one: the last that measured the reference. `pars` may
    be a function, which is then called only in the reference's run.
    """

    def record(
        name: str, value: float, pars: Pars | Callable[[], Pars] | None = None, *, higher_is_better: bool = False
    ) -> None:
        reference = context.reference_metric
        if callable(pars):
            pars = reference.pars if reference else pars()
        figures = {label: float(par) for label, par in (pars or {}).items()}
        shown = [as_shown(float(each)) for each in (value, *figures.values())]
        expect.that(np.isfinite(shown).all(), "The measure is NaN or infinite.")
        if not reference or reference.case == context.case:
            context.metric = Metric(name, float(value), figures, bool(higher_is_better), context.case)

    return record


PROVIDERS: dict[str, Callable[[CheckContext], object]] = {
    each.__name__: each for each in (rng, handed_in, answers, personal_rng, note, metric)
}


def _as_fixture(name: str) -> object:
    def provide(request: pytest.FixtureRequest) -> object:
        return PROVIDERS[name](request.config.stash[CONTEXT])

    return pytest.fixture(name=name)(provide)


globals().update({f"{name}_fixture": _as_fixture(name) for name in PROVIDERS})


def pytest_configure(config: pytest.Config) -> None:
    """Register our marks."""
    config.addinivalue_line("markers", "points(n): what the test is worth; its parametrised cases share that")
    config.addinivalue_line("markers", "needs(*tests): run only if these earlier tests passed")


class SharedFolder:
    """A plugin that moves `tmp_path` to where student code can reach it."""

    @pytest.fixture
    def tmp_path(self, request: pytest.FixtureRequest) -> Path:
        """A new folder that both the check and student code can use."""
        scratch = request.config.stash[CONTEXT].scratch
        assert scratch
        folder = Path(tempfile.mkdtemp(dir=scratch()))
        folder.chmod(0o777)  # the child may be another user; the scratch folder around it is private
        return folder
