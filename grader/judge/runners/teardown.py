"""A pytest plugin that tears down every fixture, even if student code crashed in one.

A crash is raised as no `Exception`, so that tests can't catch it, and pytest takes such an error for the end of its
session. It would leave fixtures half set up, or still holding their values, for later checks and later students.
"""

import functools
from collections.abc import Callable, Generator
from typing import Any

import pytest
from _pytest.nodes import Node
from _pytest.outcomes import TEST_OUTCOME
from _pytest.runner import SetupState


@pytest.hookimpl(trylast=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    session._setupstate = _ThoroughState()


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef: Any, request: Any) -> Generator[None, object, object]:
    try:
        return (yield)
    except BaseException as error:
        if fixturedef.cached_result is None:
            fixturedef.cached_result = None, fixturedef.cache_key(request), (error, error.__traceback__)
        raise


class _ThoroughState(SetupState):
    def addfinalizer(self, finalizer: Callable[[], object], node: Node) -> None:
        super().addfinalizer(functools.partial(_finalize, finalizer), node)


def _finalize(finalizer: Callable[[], object]) -> None:
    try:
        finalizer()
    except (*TEST_OUTCOME, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise RuntimeError("a fixture could not be torn down") from error
